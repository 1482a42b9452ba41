//! The names that the built-in kinds reserve in Rust source.

use bt_compiler::catalog::{KINDS, Kind};

/// Never add a reserved name: it would capture a game's function, or outlaw its parameter.
const RESERVED: &str = "
    root sequence selector reactive_sequence reactive_selector random_selector weighted_selector
    utility_selector parallel race subtree invert succeed fail repeat retry until_fail
    until_success cooldown timeout once service when decorate task slot latent wait log call
    chance event_received event_send bb_has bb_clear bb_set bb_flag bb_number bb_compare bb_here
    see near within hear nav_position nav_object nav_target nav_patrol nav_wander nav_stop
    nav_face";

#[test]
fn the_reserved_names_are_fixed() {
    let mut reserved: Vec<_> = RESERVED.split_whitespace().collect();
    let kinds = KINDS.iter().filter(|kind| kind.is_reserved());
    let mut names: Vec<_> = kinds.map(Kind::name).collect();
    reserved.sort_unstable();
    names.sort_unstable();
    assert_eq!(names, reserved, "a new kind must not reserve its name");
}

#[test]
fn every_kind_has_a_bare_name() {
    for kind in KINDS {
        assert_eq!(
            Kind::by_name(&kind.name()).map(|found| found.key),
            Some(kind.key)
        );
    }
}
