//! What other engines and libraries call the built-in kinds, for the add menu.

const SYNONYMS: &[(&str, &[&str])] = &[
    ("selector", &["fallback", "priority"]),
    (
        "reactive.selector",
        &["reactive fallback", "dynamic selector"],
    ),
    ("reactive.sequence", &["dynamic sequence"]),
    (
        "resuming.sequence",
        &["sequence with memory", "sequence star"],
    ),
    ("weighted_selector", &["probability selector"]),
    ("branch", &["if then else"]),
    ("parallel", &["concurrent"]),
    ("race", &["parallel any"]),
    ("states", &["state machine", "fsm"]),
    ("goto", &["transition"]),
    ("subtree", &["run behavior", "include"]),
    ("invert", &["inverter", "not", "negate"]),
    ("succeed", &["succeeder", "force success", "always succeed"]),
    ("fail", &["failer", "force failure", "always fail"]),
    ("repeat", &["repeater", "loop"]),
    ("retry", &["retry until successful"]),
    (
        "until.fail",
        &["keep running until failure", "repeat until failure"],
    ),
    ("until.success", &["repeat until success"]),
    ("throttle", &["rate controller", "rate limit"]),
    ("timeout", &["time limit"]),
    ("once", &["run once", "one shot"]),
    (
        "when",
        &["guard", "precondition", "conditional", "observer"],
    ),
    ("wait", &["delay", "sleep", "timer"]),
    ("log", &["print"]),
    ("chance", &["probability"]),
    ("bb.set", &["set blackboard", "set variable"]),
    ("bb.clear", &["unset blackboard"]),
    ("bb.has", &["is set"]),
    ("nav.target", &["move to", "seek"]),
    ("nav.face", &["rotate to face", "look at"]),
];

pub fn of(key: &str) -> &'static [&'static str] {
    let found = SYNONYMS.iter().find(|(kind, _)| *kind == key);
    found.map_or(&[], |(_, synonyms)| synonyms)
}

#[test]
fn each_kind_exists() {
    for (key, _) in SYNONYMS {
        assert!(bt_compiler::catalog::Kind::by_key(key).is_some(), "{key}");
    }
}
