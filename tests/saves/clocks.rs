//! The clocks of agents that are saved between two ticks, and of trees in slots. Never write the
//! fixtures anew.

use bt_core::{Crowd, Runner};

use crate::formats::*;

behavior_tree! {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Cannon;
    fn tick(&mut self, cx: &mut (), dt: f32) { cooldown(2.0) { true } }
}

#[test]
fn a_runner_of_version_1_counts_the_time_that_it_has_waited() {
    let mut runner = Runner::new(Cannon::new()).with_interval(1.0);
    for _ in 0..6 {
        runner.tick(&mut (), 0.25);
    }
    for mut loaded in fixture!("v1_runner", Runner<Cannon>) {
        assert_eq!(loaded, runner);
        let answers = [0.5, 0.75, 0.25].map(|dt| loaded.tick(&mut (), dt));
        assert_eq!(answers, [Some(Failure), None, Some(Success)]);
    }
}

/// Its cannon fired half a second ago, and has been passed over since.
fn late() -> Crowd<Cannon> {
    let mut crowd = Crowd::new();
    crowd.insert(Cannon::new());
    for budget in [1, 0, 0] {
        crowd.set_budget(Some(budget));
        crowd.tick(0.25, |_, cannon, dt| cannon.tick(&mut (), dt));
    }
    crowd
}

#[test]
fn a_late_agent_of_version_2_counts_its_time_once() {
    for mut crowd in fixture!("v2_crowd", Crowd<Cannon>)
        .into_iter()
        .chain([late()])
    {
        let mut ticks = Vec::new();
        crowd.set_budget(None);
        for dt in [1.25, 0.25] {
            crowd.tick(dt, |_, cannon, dt| {
                let status = cannon.tick(&mut (), dt);
                ticks.push((dt, status));
                status
            });
        }
        assert_eq!(ticks, [(1.75, Failure), (0.25, Success)]);
    }
}

behavior_tree! {
    #[derive(Serialize, Deserialize)]
    struct Skill;
    fn tick(&mut self, cx: &mut (), dt: f32) {
        sequence { cooldown(5.0) { true }, wait(2.0), event_received("Hit", 9.0) }
    }
}

behavior_tree! {
    #[derive(Serialize, Deserialize)]
    struct Hero { skill: Skill }
    fn tick(&mut self, cx: &mut (), dt: f32) { sequence { wait(1.0), slot(self.skill) } }
}

/// The slot was written with `events = true`. Its skill has run for a second, and holds an event.
#[test]
fn a_running_slot_of_version_1_keeps_its_event_and_its_cooldown() {
    for mut hero in fixture!("v1_slot", Hero) {
        assert!(!hero.lost_on_load().run);
        let story = hero.skill.explain().to_string();
        assert!(story.contains("ready in 4.50 s"), "{story}");
        let answers = [0.5, 0.5, 3.25, 0.5, 0.5].map(|dt| hero.tick(&mut (), dt));
        assert_eq!(answers, [Running, Success, Failure, Running, Running]);
        assert_eq!(hero.is_doing("Skill"), Ok(true));
    }
}
