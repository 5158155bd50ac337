//! The binary interface has the layout that was released.

use std::collections::HashSet;
use std::fmt::Write;

use abi_stable::StableAbi;
use abi_stable::std_types::UTypeId;
use abi_stable::type_layout::TypeLayout;

use crate::{offer, versions};

/// Describes `layout` and every type that it leads to, once each.
fn describe(layout: &'static TypeLayout, seen: &mut HashSet<UTypeId>, text: &mut String) {
    let mut own = format!(
        "{} of {}: size {}, alignment {}\n",
        layout.full_type(),
        layout.package(),
        layout.size(),
        layout.alignment()
    );
    let mut next = Vec::new();
    for field in layout.get_fields().into_iter().flat_map(|fields| fields.iter()) {
        next.push(field.layout());
        writeln!(own, "    {}: {}", field.name(), field.full_type()).unwrap();
        for function in field.function_range().iter() {
            let types = function.param_type_layouts.iter().chain(function.return_type_layout());
            let types = Vec::from_iter(types.map(|layout| layout()));
            let names = Vec::from_iter(types.iter().map(|each| each.full_type().to_string()));
            writeln!(own, "        takes and returns {}", names.join("; ")).unwrap();
            next.extend(types);
        }
    }
    next.extend(layout.phantom_fields().iter().map(|field| field.layout()));
    if seen.insert(layout.get_utypeid()) {
        if layout.package() == "arena-abi" {
            *text += &own;
        }
        next.into_iter().for_each(|layout| describe(layout, seen, text));
    }
}

#[test]
#[cfg(target_pointer_width = "64")]
fn the_rust_interface_is_unchanged() {
    let (mut seen, mut text) = (HashSet::new(), String::new());
    for root in
        [arena_abi::PluginRef::LAYOUT, arena_abi::FactoryBox::LAYOUT, arena_abi::PlayerBox::LAYOUT]
    {
        describe(root, &mut seen, &mut text);
    }
    offer("abi-layout.txt", &text);
    for released in versions("abi-layout.txt") {
        assert_eq!(text, released);
    }
}
