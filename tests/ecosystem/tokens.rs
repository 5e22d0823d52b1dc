//! Each `with` helper serializes as a newtype struct, which is transparent in other formats.

use serde_test::{Token, assert_de_tokens, assert_ser_tokens, assert_tokens};
use triform::lax::{self, Flag};
use triform::pgex;

use crate::{A, assert_round_trip, types};

macro_rules! helpers {
    ($($test:ident: $with:literal, $type:ty = $value:expr => $tokens:expr;)*) => {$(
        #[test]
        fn $test() {
            types! { #[serde(transparent)] struct With(#[serde(with = $with)] $type); }
            let name = Token::NewtypeStruct { name: concat!("$triform::", $with) };
            let (plain, with): ($type, _) = ($value, With($value));
            assert_tokens(&with, &[&[name], &$tokens[..]].concat());

            let json = serde_json::to_string(&plain).unwrap();
            assert_eq!(serde_json::to_string(&with).unwrap(), json);
            assert_eq!(serde_json::from_str::<With>(&json).unwrap(), with);
            assert_round_trip(A { a: with.clone() });
            assert_round_trip(Flat { inner: A { a: with } });
        }
    )*};
}

types! { struct Flat<T> { #[serde(flatten)] inner: T } }

helpers! {
    serializes_plain_text_as_newtype: "pgex::plain_text", String = "a\nb".into() => [Token::Str("a\nb")];
    serializes_hex_as_newtype: "pgex::hex", String = "Hel".into() => [Token::Str("Hel")];
    serializes_packed_bits_as_newtype: "pgex::packed_bits", Vec<bool> = vec![true; 8] =>
        [&[Token::Seq { len: Some(8) }][..], &[Token::Bool(true); 8], &[Token::SeqEnd]].concat();
    serializes_nested_as_newtype: "pgex::nested", A<u8> = A { a: 1 } =>
        [Token::Struct { name: "A", len: 1 }, Token::Str("a"), Token::U8(1), Token::StructEnd];
    serializes_rows_as_newtype: "lax::rows", Vec<(u8, char)> = vec![(1, 'a')] => [
        Token::Seq { len: Some(1) },
        Token::Tuple { len: 2 }, Token::U8(1), Token::Char('a'), Token::TupleEnd,
        Token::SeqEnd,
    ];
}

#[test]
fn serializes_flag_as_newtype() {
    let name = Token::NewtypeStruct { name: "$triform::lax::Flag" };
    for is_set in [false, true] {
        assert_ser_tokens(&Flag(is_set), &[name, Token::Bool(is_set)]);
        assert_de_tokens(&Flag(is_set), &[name, Token::Bool(is_set)]);
        assert_de_tokens(&Flag(is_set), &[Token::Some, Token::Bool(is_set)]);
        assert_eq!(serde_json::to_string(&Flag(is_set)).unwrap(), is_set.to_string());
        assert_eq!(serde_json::from_str::<Flag>(&is_set.to_string()).unwrap(), Flag(is_set));
        assert_round_trip(A { a: Flag(is_set) });
        assert_round_trip(Flat { inner: A { a: Flag(is_set) } });
    }
    assert_de_tokens(&Flag(false), &[Token::None]);
}
