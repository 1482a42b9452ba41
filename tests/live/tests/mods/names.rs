use bt_core::prelude::*;
use bt_live::Mod;

behavior_tree! {
    #[tree(mods)]
    struct Greeter;

    fn tick(&mut self, cx: &mut (), dt: f32) { wave() }

    #[node("wave")]
    fn wave() { #[name("arm up")] wait(2.0) }
}

#[test]
fn an_interpreted_tree_has_the_names_of_its_file_and_of_the_games_kinds() {
    let text = "node 1 root 0 0\n# name 2 \"greeting\"\nnode 2 wave 0 0\nlink 1 2";
    let polite = Mod::<Greeter>::load("Polite.tbt", |_| Ok(text.into()));
    let mut greeter = polite.unwrap().spawn(Greeter::new());
    greeter.tick(&mut (), 0.5);
    let path: Vec<_> = greeter.active_path().map(ToString::to_string).collect();
    assert_eq!(path, [r#""greeting" wave"#, r#""arm up" wait(2.0)"#]);
    for name in ["greeting", "wave", "arm up"] {
        assert_eq!(greeter.is_doing(name), Ok(true), "{name}");
    }
}
