//! Tests on a generic parameter that the optimizer reduces to constants. Only speed depends on
//! them, provided that `type_name` gives each user type a path.

use std::any::type_name;

use crate::scalar::is_scalar_wrapper;

/// Whether `T` is a number such as `u8` or `&f64`.
#[inline(always)]
pub fn is_number<T: ?Sized>() -> bool {
    is_number_name(type_name::<T>().as_bytes())
}

#[inline(always)]
fn is_number_name(name: &[u8]) -> bool {
    name.len() <= "&f64".len() && name[name.len() - 1].is_ascii_digit() && name[1] != b':'
}

#[inline(always)]
pub fn is_float<T: ?Sized>() -> bool {
    is_number::<T>() && matches!(type_name::<T>().as_bytes(), [.., b'f', _, _])
}

/// Whether `T` is an integer or a [`Scalar`](crate::scalar::Scalar), or an `Option` of one.
#[inline(always)]
pub fn may_be_integer<T: ?Sized>() -> bool {
    let name = get_name_inside_option::<T>();
    (is_number_name(name) && !matches!(name, [.., b'f', _, _])) || is_scalar_wrapper(name)
}

/// A necessary condition of [`is_scalar`]. In a `const` block, it spares the compiler from
/// instantiating the code for scalars with each struct.
pub const fn may_be_scalar<T>() -> bool {
    size_of::<T>() <= size_of::<Option<u128>>()
}

/// Whether `T` is a number, a `bool`, a `String`, a [`Scalar`](crate::scalar::Scalar), or an
/// `Option` of one of them.
#[inline(always)]
pub fn is_scalar<T>() -> bool {
    let name = get_name_inside_option::<T>();
    is_number_name(name)
        || name == b"bool"
        || name == type_name::<String>().as_bytes()
        || is_wrapped_scalar::<T>()
}

#[inline(always)]
pub fn is_wrapped_scalar<T>() -> bool {
    is_scalar_wrapper(get_name_inside_option::<T>())
}

#[inline(always)]
fn get_name_inside_option<T: ?Sized>() -> &'static [u8] {
    match type_name::<T>().as_bytes().strip_prefix(b"core::option::Option<") {
        Some([argument @ .., b'>']) => argument,
        _ => type_name::<T>().as_bytes(),
    }
}
