//! The `value!` macro.

/// Builds a [`Value`](crate::Value) from JSON-like syntax, as `serde_json::json!` does.
///
/// A value can be any expression that implements `Serialize`, and is only borrowed. A key can be
/// any expression that converts into `String`.
///
/// ```
/// let (name, x) = ("Cave", 32);
/// let level = triform::value!({
///     "title": name.to_uppercase(),
///     "music": null,
///     name: [{ "x": x, "y": -x }],
/// });
/// assert_eq!(level["Cave"][0]["y"], -32);
/// ```
///
/// # Panics
///
/// If [`to_value`](crate::to_value) fails on one of the expressions.
#[macro_export]
macro_rules! value {
    (null) => { $crate::Value::Null };
    ([$($item:tt),* $(,)?]) => { $crate::Value::Array(::std::vec![$($crate::value!($item)),*]) };
    ([$($tokens:tt)+]) => { $crate::__group_items!([] $($tokens)+) };
    ({}) => { $crate::Value::Object($crate::Map::new()) };
    ({$($key:tt : $item:tt),+ $(,)?}) => {{
        let mut map = $crate::Map::new();
        $(map.insert($key.into(), $crate::value!($item));)+
        $crate::Value::Object(map)
    }};
    ({$($tokens:tt)+}) => { $crate::__group_entries!({} () $($tokens)+) };
    ($other:expr) => { $crate::to_value(&$other).expect("`value!` could not serialize this") };
}

/// Makes each array item one token tree, which is the form that `value!` can repeat over.
#[doc(hidden)]
#[macro_export]
macro_rules! __group_items {
    ($done:tt) => { $crate::value!($done) };
    ([$($done:tt)*] $item:tt $(, $($rest:tt)*)?) => {
        $crate::__group_items!([$($done)* $item,] $($($rest)*)?)
    };
    ([$($done:tt)*] $item:expr $(, $($rest:tt)*)?) => {
        $crate::__group_items!([$($done)* $item,] $($($rest)*)?)
    };
}

/// The same for an object. `expr` may not be followed by `:`, so a key is gathered token by token.
#[doc(hidden)]
#[macro_export]
macro_rules! __group_entries {
    ($done:tt ()) => { $crate::value!($done) };
    ({$($done:tt)*} ($($key:tt)*) $last:tt : $item:tt $(, $($rest:tt)*)?) => {
        $crate::__group_entries!({$($done)* ($($key)* $last): $item,} () $($($rest)*)?)
    };
    ({$($done:tt)*} ($($key:tt)*) $last:tt : $item:expr $(, $($rest:tt)*)?) => {
        $crate::__group_entries!({$($done)* ($($key)* $last): $item,} () $($($rest)*)?)
    };
    ($done:tt ($($key:tt)*) $next:tt $($rest:tt)+) => {
        $crate::__group_entries!($done ($($key)* $next) $($rest)+)
    };
    ($($tokens:tt)*) => { ::std::compile_error!("expected `key: value`") };
}

/// Builds a [`Value`](crate::Value) from JSON-like syntax. See [`triform::value!`](crate::value!).
// Each format exports this name, since exporting `value` would also export the module.
#[doc(hidden)]
#[macro_export]
macro_rules! __value {
    ($($tokens:tt)*) => { $crate::value!($($tokens)*) };
}
