mod guard {
    include!(concat!(env!("OUT_DIR"), "/tests-guard.rs"));
}

mod save {
    include!(concat!(env!("OUT_DIR"), "/tests-save.rs"));
}

#[expect(dead_code, reason = "it is only compiled")]
mod program {
    include!(concat!(env!("OUT_DIR"), "/src-main.rs"));
}

#[expect(dead_code, reason = "it is only compiled")]
mod watch {
    include!(concat!(env!("OUT_DIR"), "/examples-watch.rs"));
}
