//! `max_bytes`, declared lengths, and readers and writers that fail.

use std::io::{self, Read, Write};

use triform::{Value, lax, pgex, value, veado};

use crate::entry_points::{self, Limits, read_all};
use crate::formats::Format;
use crate::{MIB, assert_rejected, encode_varint, in_each_format, run_with_memory_limit};

#[test]
fn limits_input_to_max_bytes() {
    fn check<F: Format>() {
        let bytes = F::to_vec(&value!({ "a": { "x": "text" } })).unwrap();
        for (name, read) in entry_points::get_entry_points(F::NAME) {
            let limit = |bytes| Limits { bytes: Some(bytes), ..Limits::default() };
            read(&bytes, limit(bytes.len())).unwrap_or_else(|error| panic!("{name}: {error}"));
            assert_rejected(name, read(&bytes, limit(bytes.len() - 1)), "bytes (`max_bytes`)");
        }
    }
    in_each_format!(check());
}

#[test]
fn limits_infinite_reader() {
    let create_infinite_reader = || io::repeat(b'\n');
    run_with_memory_limit(2 * MIB + MIB / 8, || {
        let results = [
            veado::Options::new().max_bytes(MIB).from_reader::<_, Value>(create_infinite_reader()),
            pgex::Options::new().max_bytes(MIB).from_reader(create_infinite_reader()),
            lax::Options::new().max_bytes(MIB).from_reader(create_infinite_reader()),
        ];
        for result in results {
            assert_rejected("from_reader", result, "limit of 1048576 bytes (`max_bytes`)");
        }
    });
}

#[test]
fn limits_input_to_one_gibibyte_by_default() {
    // Untouched zeroes take no memory.
    let bytes = vec![0; (1 << 30) + 1];
    fn check<F: Format>(bytes: &[u8]) {
        assert_rejected(F::NAME, F::from_slice::<Value>(bytes), "limit of 1073741824 bytes");
    }
    run_with_memory_limit(MIB, || in_each_format!(check(&bytes)));
}

#[test]
fn limits_output_to_max_bytes() {
    let long = value!({ "a": "x".repeat(100) });
    assert_rejected("veado", veado::Options::new().max_bytes(100).to_vec(&long), "`max_bytes`");
    assert_rejected("pgex", pgex::Options::new().max_bytes(100).to_vec(&long), "`max_bytes`");
    assert_rejected("lax", lax::Options::new().max_bytes(100).to_vec(&long), "`max_bytes`");
}

#[test]
fn allocates_nothing_for_declared_length() {
    for declared_length in [1 << 29, u32::MAX as usize, usize::MAX].map(encode_varint) {
        for bytes in [
            [&[1], &declared_length[..], b"a"].concat(),
            [b"\x04\x01a", &declared_length[..], b"12345678"].concat(),
        ] {
            run_with_memory_limit(4096, || {
                for (name, result) in read_all("veado", &bytes) {
                    assert!(assert_rejected(name, result, "ends before").is_eof());
                }
            });
        }
    }
    run_with_memory_limit(4096, || {
        let chunk = veado::Container::parse(b"VEADOTUBE\x07\0\0\0LOBJ\xff\xff\xff\x7f\0");
        assert!(chunk.unwrap_err().is_eof());
        let assets = b"VEADOTUBE\x07\0\0\0DAFD\x06\0\0\0\xff\xff\xff\xff\x07\0";
        assert!(veado::Container::parse(assets).unwrap().properties(7).is_err());
    });
}

#[test]
fn allocates_nothing_for_large_index() {
    let bytes = veado::to_bytes(&value!({ "a/4000000000": 1 })).unwrap();
    let read = || veado::from_bytes::<std::collections::BTreeMap<String, Vec<u8>>>(&bytes);
    assert!(run_with_memory_limit(16 << 10, read).is_err());
}

#[derive(Debug, thiserror::Error)]
#[error("injected I/O failure")]
struct CustomError;

struct FailingStream;

impl Read for FailingStream {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::Error::new(io::ErrorKind::BrokenPipe, CustomError))
    }
}

impl Write for FailingStream {
    fn write(&mut self, _: &[u8]) -> io::Result<usize> {
        self.read(&mut [])
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn preserves_io_error() {
    fn check<F: Format>() {
        let bytes = F::to_vec(&1).unwrap();
        let read_error = F::from_reader::<u8>(&mut bytes.chain(FailingStream)).unwrap_err();
        for error in [read_error, F::to_writer(&mut FailingStream, &1).unwrap_err()] {
            assert_eq!(error.io_error_kind(), Some(io::ErrorKind::BrokenPipe));
            assert!(io::Error::from(error).downcast::<CustomError>().is_ok());
        }
    }
    in_each_format!(check());
    let direct =
        <u8 as serde::Deserialize>::deserialize(&mut lax::Deserializer::from_reader(FailingStream));
    assert!(io::Error::from(direct.unwrap_err()).downcast::<CustomError>().is_ok());
}
