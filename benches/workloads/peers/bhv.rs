//! The `bhv` crate. Its sequences and selectors box their children, and its decorators are generic,
//! so these trees are written out, to let the compiler join each leaf with what wraps it.
//!
//! It has no priorities, timers or aborts. Those here are generic nodes with no box of their own. A
//! list's `reset` passes over its running child, so that child must notice a missed tick.

use bhv::Status::{Failure, Running, Success};
use bhv::{Bhv, BhvExt, Status, action, async_action, cond, sel, seq};

use crate::workloads::agent::{Agent, Game, Moves};
use crate::workloads::shooter::Soldier;

/// The context owns the agent and the time, since a `bhv` context cannot borrow.
pub struct Context<G> {
    game: G,
    dt: f32,
    clock: f32,
    frame: u32,
}

impl<G: Game> Game for Context<G> {
    fn new(index: u32) -> Self {
        let (game, dt, clock, frame) = (G::new(index), 0.0, 0.0, 1);
        Self {
            game,
            dt,
            clock,
            frame,
        }
    }

    #[inline]
    fn advance(&mut self) {
        self.game.advance();
    }

    fn checksum(&self) -> u32 {
        self.game.checksum()
    }

    fn aborts(&self) -> u32 {
        self.game.aborts()
    }
}

pub struct Tree<B>(B);

impl<G, B: Bhv<Context = Context<G>>> bt_core::Task<Context<G>> for Tree<B> {
    #[inline]
    fn tick(&mut self, cx: &mut Context<G>, dt: f32) -> bt_core::Status {
        (cx.dt, cx.clock, cx.frame) = (dt, cx.clock + dt, cx.frame + 1);
        match self.0.update(cx) {
            Running => bt_core::Status::Running,
            Success => bt_core::Status::Success,
            Failure => bt_core::Status::Failure,
        }
    }
}

trait Node<G>: Bhv<Context = Context<G>> + 'static {}

impl<G, B: Bhv<Context = Context<G>> + 'static> Node<G> for B {}

/// Makes a node of a closure that is told whether it starts.
fn resumable<G: 'static>(
    mut update: impl FnMut(&mut Context<G>, bool) -> Status + 'static,
) -> impl Node<G> {
    let mut resumes_on = 0;
    async_action(move |cx: &mut Context<G>| {
        let status = update(cx, cx.frame != resumes_on);
        resumes_on = if status == Running { cx.frame + 1 } else { 0 };
        status
    })
}

/// Wraps a list so that it starts from its first child after an interruption.
fn fresh<G: 'static>(mut list: impl Node<G>) -> impl Node<G> {
    let mut resumes_on = 0;
    async_action(move |cx: &mut Context<G>| {
        if resumes_on != 0 && resumes_on != cx.frame {
            list.reset(Failure);
        }
        let status = list.update(cx);
        resumes_on = if status == Running { cx.frame + 1 } else { 0 };
        status
    })
}

fn either<G: 'static>(mut first: impl Node<G>, mut second: impl Node<G>) -> impl Node<G> {
    async_action(move |cx| match first.update(cx) {
        Failure => second.update(cx),
        status => status,
    })
}

/// A reactive selector.
macro_rules! priorities {
    ($last:expr $(,)?) => { $last };
    ($first:expr, $($rest:expr),+ $(,)?) => { either($first, priorities!($($rest),+)) };
}

fn when<G: 'static>(test: impl Fn(&G) -> bool + 'static, body: impl Node<G>) -> impl Node<G> {
    fresh(body).run_if(move |cx| test(&cx.game))
}

fn run<G: 'static>(effect: impl Fn(&mut G) + 'static) -> impl Node<G> {
    action(move |cx: &mut Context<G>| effect(&mut cx.game))
}

fn act<G: Moves>(id: u32) -> impl Node<G> {
    run(move |game: &mut G| game.step(id))
}

fn attempt<G: Moves>(id: u32) -> impl Node<G> {
    async_action(move |cx: &mut Context<G>| {
        if cx.game.agent().attempt(id) {
            Success
        } else {
            Failure
        }
    })
}

fn walk<G: Moves>(id: u32) -> impl Node<G> {
    let mut left = 0;
    resumable(move |cx: &mut Context<G>, starts| {
        left = if starts {
            cx.game.agent().move_length()
        } else {
            left
        } - 1;
        cx.game.step(id);
        if left == 0 { Success } else { Running }
    })
}

fn wait<G: 'static>(seconds: f32) -> impl Node<G> {
    let mut left = 0.0;
    resumable(move |cx, starts| {
        left = if starts { seconds } else { left } - cx.dt;
        if left > 0.0 { Running } else { Success }
    })
}

fn timeout<G: 'static>(seconds: f32, mut child: impl Node<G>) -> impl Node<G> {
    let mut used = 0.0;
    resumable(move |cx, starts| {
        used = if starts { 0.0 } else { used } + cx.dt;
        if used > seconds {
            Failure
        } else {
            child.update(cx)
        }
    })
}

/// Repeats a child. The crate's own repeat would keep its count through an interruption.
fn repeat<G: 'static>(times: u32, mut child: impl Node<G>) -> impl Node<G> {
    let mut left = 0;
    resumable(move |cx, starts| {
        left = if starts { times } else { left } - u32::from(child.update(cx) == Success);
        if left == 0 { Success } else { Running }
    })
}

fn cooldown<G: 'static>(seconds: f32, mut child: impl Node<G>) -> impl Node<G> {
    let mut ready_at = 0.0;
    async_action(move |cx: &mut Context<G>| {
        if cx.clock < ready_at {
            return Failure;
        }
        let status = child.update(cx);
        if status != Running {
            ready_at = cx.clock + seconds;
        }
        status
    })
}

pub fn guard() -> Tree<impl Bhv<Context = Context<Agent>>> {
    let clear = |mask| move |agent: &Agent| agent.clear(mask);
    Tree(priorities![
        when(clear(0x7), seq![walk(1), wait(5.0)]),
        when(clear(0x38), seq![either(attempt(2), act(3)), wait(3.0)]),
        walk(4).run_if(|cx: &Context<Agent>| cx.game.clear(0xc0)),
        when(clear(0x300), seq![walk(5), wait(4.0)]),
        fresh(seq![act(6), walk(7), wait(6.0)]),
    ])
}

pub fn shooter() -> Tree<impl Bhv<Context = Context<Soldier>>> {
    let heal = |health| run(move |soldier: &mut Soldier| soldier.heal(health));
    let within = |meters| move |soldier: &Soldier| soldier.enemy_is_within(meters);
    let knows_medkit = cond(|cx: &Context<Soldier>| cx.game.knows_medkit());
    let recover = sel![
        fresh(seq![knows_medkit, walk(4), wait(3.0), heal(100.0)]),
        fresh(seq![act(5), walk(6), wait(4.0), heal(60.0)]),
    ];
    let burst = repeat(3, fresh(seq![run(Soldier::fire), wait(2.0)]));
    let strafe = fresh(sel![attempt(13), walk(14)]);
    let melee = cooldown(4.0, fresh(seq![act(8), wait(2.0)]));
    let throw = cooldown(30.0, fresh(seq![act(9), walk(10), act(11)]));
    let fight = priorities![
        when(
            Soldier::is_empty,
            seq![act(7), wait(3.0), run(Soldier::reload)]
        ),
        melee.run_if(|cx: &Context<Soldier>| cx.game.enemy_is_within(4)),
        throw.run_if(|cx: &Context<Soldier>| cx.game.enemy_has_cover()),
        when(within(40), seq![act(12), wait(2.0), burst, strafe]),
        fresh(seq![cooldown(20.0, act(15)).pass(), walk(16)]),
    ];
    let search = timeout(12.0, fresh(seq![act(17), walk(18), wait(3.0), walk(19)]));
    Tree(priorities![
        when(Soldier::is_dead, seq![act(1), wait(8.0), heal(100.0)]),
        when(Soldier::sees_grenade, seq![act(2), walk(3), wait(2.0)]),
        when(Soldier::is_hurt, recover),
        fight.run_if(|cx: &Context<Soldier>| cx.game.sees_enemy()),
        search.run_if(|cx: &Context<Soldier>| cx.game.hears_noise()),
        fresh(seq![act(20), walk(21), wait(6.0)]),
    ])
}
