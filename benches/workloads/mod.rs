//! The benchmark's trees, each as generated code, as a hand-written machine, and in interpreters.

pub mod agent;
pub mod colony;
pub mod deep;
pub mod guard;
pub mod hunter;
pub mod idle;
pub mod mixed;
mod peers;
pub mod shooter;
pub mod village;
pub mod wide;

use std::hint::black_box;
use std::rc::Rc;

use agent::Game;
use bt_core::{Quiet, Task};
use peers::{Bonsai, Boxed, Leaves, Lite, Shape, bhv, shapes};

/// Some agents, and one implementation of their tree.
pub trait Crowd {
    /// Ticks every agent once.
    fn frame(&mut self);

    /// The sum of the agents' checksums, and of their aborts.
    fn totals(&self) -> (u32, u32);
}

pub struct Workload {
    pub name: &'static str,
    pub agents: u32,
    pub contenders: Vec<Contender>,
}

pub struct Contender {
    pub name: &'static str,
    has_abort_hooks: bool,
    build: Box<dyn Fn(u32) -> Box<dyn Crowd>>,
}

pub fn all() -> Vec<Workload> {
    let guard = |agents| {
        Workload::of::<guard::Guard, guard::HandWritten, _>("guard", agents)
            .with(Contender::new("bt, from a file", guard::FromFile::new))
            .with(Contender::new("bt, serializable", guard::Saved::new))
            .with_peers(shapes::guard())
    };
    let shooter = |agents| {
        Workload::of::<shooter::Shooter, shooter::HandWritten, _>("shooter", agents)
            .with(Contender::new("bt, serializable", shooter::Saved::new))
            .with(Contender::peer("bhv", bhv::shooter))
    };
    vec![
        guard(1).with(Contender::peer("bhv", bhv::guard)),
        guard(10_000)
            .with(Contender::peer("bhv", bhv::guard))
            .with(Contender::in_crowd::<_, guard::Guard>()),
        guard(1_000_000),
        shooter(1),
        shooter(10_000),
        colony::workload(),
        village::workload::<44>("village 5%"),
        village::workload::<344>("village 1%"),
        Workload::of::<deep::Deep2, deep::HandWritten<2>, _>("deep 2", 1)
            .with_peers(shapes::deep(2)),
        Workload::of::<deep::Deep16, deep::HandWritten<16>, _>("deep 16", 1)
            .with_peers(shapes::deep(16)),
        Workload::of::<deep::Deep64, deep::HandWritten<64>, _>("deep 64", 1)
            .with_peers(shapes::deep(64)),
        Workload::of::<wide::Wide, wide::HandWritten, _>("wide", 1).with_peers(shapes::wide()),
        Workload::of::<mixed::Mixed, mixed::HandWritten, _>("mixed", 10_000)
            .with_peers(shapes::mixed()),
        Workload::of::<hunter::Hunt, hunter::HandWritten, _>("hunter", 10_000)
            .with_peers(shapes::hunter()),
        Workload::of::<idle::Idle, idle::HandWritten, _>("idle", 1),
        Workload::of::<idle::Idle, idle::HandWritten, _>("idle", 10_000),
    ]
}

impl Workload {
    fn of<T: Task<G> + Default + 'static, H: Task<G> + Default + 'static, G: Game>(
        name: &'static str,
        agents: u32,
    ) -> Self {
        let contenders = vec![
            Contender::new("bt", T::default),
            Contender::new("hand-written", H::default),
        ];
        Self {
            name,
            agents,
            contenders,
        }
    }

    fn with(mut self, contender: Contender) -> Self {
        self.contenders.push(contender);
        self
    }

    fn with_peers<G: Leaves>(mut self, shape: Shape<G>) -> Self {
        let shape = Rc::new(shape);
        let [boxed, bonsai, lite] = [Rc::clone(&shape), Rc::clone(&shape), shape];
        self.contenders
            .push(Contender::new("Box<dyn>", move || Boxed::new(&boxed)));
        // A million agents of these contenders take gigabytes.
        if self.agents <= 10_000 {
            self.contenders.extend([
                Contender::peer("bonsai-bt", move || Bonsai::new(&bonsai)),
                Contender::peer("behavior-tree-lite", move || Lite::new(&lite)),
            ]);
        }
        self
    }

    /// # Panics
    ///
    /// Panics unless all contenders do the same work.
    pub fn assert_that_contenders_agree(&self) {
        let (sum, aborts) = self.contenders[0].sample();
        for contender in &self.contenders[1..] {
            let (their_sum, their_aborts) = contender.sample();
            assert_eq!(
                their_sum, sum,
                "the checksum of {} on {}",
                contender.name, self.name
            );
            if contender.has_abort_hooks {
                assert_eq!(
                    their_aborts, aborts,
                    "the aborts of {} on {}",
                    contender.name, self.name
                );
            }
        }
    }
}

impl Contender {
    fn new<G: Game, B: Task<G> + 'static>(
        name: &'static str,
        brain: impl Fn() -> B + 'static,
    ) -> Self {
        Self::of(name, move |agents| {
            let agents = (0..agents).map(|index| (G::new(index), brain()));
            agents.collect::<Vec<_>>()
        })
    }

    /// Makes a contender for another behavior-tree crate. None of those has abort hooks.
    fn peer<G: Game, B: Task<G> + 'static>(
        name: &'static str,
        brain: impl Fn() -> B + 'static,
    ) -> Self {
        Self {
            has_abort_hooks: false,
            ..Self::new(name, brain)
        }
    }

    fn in_crowd<G: Game, T: Task<G> + Quiet + Default + 'static>() -> Self {
        Self::of("bt, in a Crowd", |agents| {
            let mut trees = bt_core::Crowd::new();
            (0..agents).for_each(|_| _ = trees.insert(T::default()));
            (trees, (0..agents).map(G::new).collect::<Vec<_>>())
        })
    }

    fn of<C: Crowd + 'static>(name: &'static str, build: impl Fn(u32) -> C + 'static) -> Self {
        Self {
            name,
            has_abort_hooks: true,
            build: Box::new(move |agents| Box::new(build(agents))),
        }
    }

    /// Returns agents that have run long enough to be spread over the tree's branches.
    pub fn warmed_up(&self, agents: u32) -> Box<dyn Crowd> {
        let mut crowd = (self.build)(agents);
        (0..(20_000_000 / agents).clamp(32, 2_000)).for_each(|_| crowd.frame());
        crowd
    }

    /// The checksum and aborts of 20 agents after 3,024 ticks.
    pub fn sample(&self) -> (u32, u32) {
        self.totals_after(20, 3_024)
    }

    pub fn totals_after(&self, agents: u32, frames: u32) -> (u32, u32) {
        let mut crowd = (self.build)(agents);
        (0..frames).for_each(|_| crowd.frame());
        crowd.totals()
    }
}

impl<G: Game, B: Task<G>> Crowd for Vec<(G, B)> {
    fn frame(&mut self) {
        let dt = black_box(1.0);
        for (game, brain) in self {
            game.advance();
            brain.tick(game, dt);
        }
    }

    fn totals(&self) -> (u32, u32) {
        totals(self.iter().map(|(game, _)| game))
    }
}

impl<G: Game, T: Task<G> + Quiet> Crowd for (bt_core::Crowd<T>, Vec<G>) {
    fn frame(&mut self) {
        let games = &mut self.1[..];
        self.0.tick(black_box(1.0), |id, tree, dt| {
            let game = &mut games[id.index()];
            game.advance();
            tree.tick(game, dt)
        });
    }

    fn totals(&self) -> (u32, u32) {
        totals(&self.1)
    }
}

fn totals<'a, G: Game>(games: impl IntoIterator<Item = &'a G>) -> (u32, u32) {
    games.into_iter().fold((0, 0), |(sum, aborts), game| {
        (sum.wrapping_add(game.checksum()), aborts + game.aborts())
    })
}
