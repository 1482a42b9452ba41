//! A set of kinds for trees in other crates.

/// This function writes down a report.
pub fn report(what: &str) {
    crate::note(format!("report {what}"));
}

bt_core::kind_set! {
    /// These kinds need a field `loads`, and nothing of the context.
    pub mod chores {
        use super::report;
        use crate::Work;

        /// Carries something, which takes two ticks.
        #[node("chore.haul")]
        fn haul(#[words("wood", "stone")] what: &'static str = "wood") {
            sequence { task(Work("haul", 1)), { self.loads += 1; report(what) } }
        }

        #[node("chore.twice")]
        fn twice() { sequence { repeat(2) { child }, crate::note("done") } }
    }
}
