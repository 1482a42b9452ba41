//! Carries an agent from one version of a tree to another.

use serde::de::DeserializeOwned;

use crate::formats::*;

/// Declares one version of a tree.
macro_rules! version {
    ($name:ident |$cx:ident| { $($node:tt)* } $($locals:tt)*) => {
        behavior_tree! {
            #[derive(Serialize, Deserialize)]
            #[tree(allow(twin_nodes, unreachable_node, unreachable_state))]
            pub struct $name;

            fn tick(&mut self, $cx: &mut Game, dt: f32) { $($node)* }
            $($locals)*
        }
    };
}

/// An agent that has run the first tree for a second, and is then loaded into the second.
macro_rules! patch {
    (|$cx:ident| $old:tt => $new:tt) => {{
        version!(Old |$cx| $old);
        version!(Edited |$cx| $new);
        $crate::patching::Agent::after_a_tick(Old::new()).patch::<Edited>()
    }};
    ($old:tt => $new:tt) => { patch!(|cx| $old => $new) };
}

/// In its game `p`, `q` and `r` succeed, `x` and `y` fail, and other leaves run on.
pub struct Agent<T> {
    pub tree: T,
    pub game: Game,
}

impl<T: Task<Game> + Tree + Serialize + DeserializeOwned> Agent<T> {
    pub fn new(tree: T) -> Self {
        let answers = "pqrxy"
            .chars()
            .zip([Success, Success, Success, Failure, Failure]);
        let game = Game {
            answers: answers.collect(),
            waypoints: vec![[0.0; 3], [50.0, 0.0, 0.0], [0.0, 0.0, 50.0]],
            ..Game::default()
        };
        Self { tree, game }
    }

    pub fn after_a_tick(tree: T) -> Self {
        let mut agent = Self::new(tree);
        agent.tick(1.0);
        agent
    }

    pub fn patch<Edited: DeserializeOwned>(&self) -> Agent<Edited> {
        Agent {
            tree: through_json(&self.tree),
            game: self.game.clone(),
        }
    }

    /// Returns the log of one tick. A copy that is saved and loaded first must do the same.
    #[track_caller]
    pub fn tick(&mut self, dt: f32) -> String {
        let mut copy = self.patch::<T>();
        let [own, copied] = [self, &mut copy].map(|agent| {
            let status = Task::tick(&mut agent.tree, &mut agent.game, dt);
            (status, agent.game.take_log())
        });
        assert_eq!(own, copied, "a save has changed the next tick");
        own.1
    }

    #[track_caller]
    pub fn does(&mut self, dt: f32, log: &str) -> &mut Self {
        assert_eq!(self.tick(dt), log);
        self
    }

    #[track_caller]
    pub fn keeps_all(&mut self) -> &mut Self {
        assert_eq!(self.tree.lost_on_load().to_string(), "nothing is lost");
        self
    }

    #[track_caller]
    pub fn loses(&mut self, what: &str) -> &mut Self {
        assert_eq!(
            self.tree.lost_on_load().to_string(),
            format!("lost: {what}")
        );
        self
    }

    /// Checks that some of the run is lost, and nothing else.
    #[track_caller]
    pub fn is_cut(&mut self) -> &mut Self {
        self.loses("some of the run")
    }

    pub fn answer(&mut self, name: char, status: Status) -> &mut Self {
        self.game.answers.insert(name, status);
        self
    }

    pub fn abort(&mut self) -> String {
        self.tree.end(&mut self.game, true);
        self.game.take_log()
    }
}
