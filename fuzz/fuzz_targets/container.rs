#![no_main]

use serde::de::IgnoredAny;
use triform::Value;
use triform::veado::Container;
use triform_fuzz::Data;
use triform_fuzz::document::assert_update_succeeded;
use triform_fuzz::models::Plain;
use triform_fuzz::reader::{assert_has_position, assert_same_validity};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let Ok(container) =
        Container::parse(file).inspect_err(|error| assert_has_position(error, file))
    else {
        return;
    };
    assert_eq!(container.to_bytes(), file);

    // An edit copies the file, so the chunks that are edited are few.
    for chunk in container.chunks().filter(|chunk| chunk.has_properties()).take(4) {
        let properties = chunk.properties().inspect_err(|error| assert_has_position(error, file));
        assert_same_validity(&properties, &chunk.read::<IgnoredAny>());
        let Ok(mut properties) = properties else { continue };

        let mut edited = container.clone();
        edited.set_properties(chunk.id(), &properties).unwrap();
        assert_eq!(edited.to_bytes(), file);

        properties.insert("a/b", "new");
        edited.set_properties(chunk.id(), &properties).unwrap();
        let saved = edited.to_bytes();
        let saved = Container::parse(&saved).unwrap();
        assert_eq!(saved.properties(chunk.id()).unwrap(), properties);
        assert_eq!(saved.chunks().len(), container.chunks().len());
        for (new, old) in saved.chunks().zip(container.chunks()) {
            assert_eq!((new.id(), new.kind()), (old.id(), old.kind()));
            assert!(new.id() == chunk.id() || new.payload() == old.payload());
        }
    }
    check_update::<Value>(&container);
    check_update::<Plain>(&container);
});

/// Updates the first dictionary with the value of the last, which may be the same one.
fn check_update<T: Data>(container: &Container) {
    let chunks = || container.chunks().filter(|chunk| chunk.has_properties());
    let (Some(first), Some(last)) = (chunks().next(), chunks().next_back()) else { return };
    let Ok(new) = last.read::<T>() else { return };
    let mut edited = container.clone();
    let result = edited.update(first.id(), &new);
    if first.id() == last.id() {
        assert_update_succeeded(&result);
    }
    if result.is_err() || first.id() == last.id() {
        return assert_eq!(edited.to_bytes(), container.to_bytes());
    }
    let read = edited.chunk(first.id()).unwrap().read::<T>();
    assert_eq!(read.unwrap().to_comparable(), new.to_comparable());
}
