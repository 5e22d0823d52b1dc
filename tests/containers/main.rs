//! veadotube's flat dictionaries, and the files that hold them.

mod container;
mod properties;
#[path = "../support/mod.rs"]
mod support;

/// A dictionary whose keys share one prefix of `prefix` bytes.
fn encode_long_keys(prefix: usize, keys: usize) -> Vec<u8> {
    let mut bytes =
        [&[1], &prefix_length(&[&vec![b'p'; prefix], &b"/k"[..]].concat())[..], &[0]].concat();
    for key in 0..keys {
        bytes.extend([&[1, 1], &prefix_length(key.to_string().as_bytes())[..], &[0]].concat());
    }
    bytes.push(0);
    bytes
}

/// Bytes after a varint of their count.
fn prefix_length(bytes: &[u8]) -> Vec<u8> {
    let (mut out, mut count) = (Vec::new(), bytes.len());
    while count >= 0x80 {
        out.push(count as u8 | 0x80);
        count >>= 7;
    }
    [&out, &[count as u8][..], bytes].concat()
}
