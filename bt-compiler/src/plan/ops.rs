//! The instructions of a flat state machine. Every jump goes forward.

use std::ops::Range;

use crate::model::NodeId;

/// One step of a tick.
#[derive(Clone, Debug, PartialEq)]
pub enum Op {
    /// Does something.
    Do(Action),
    /// Jumps.
    Jump(Target),
    /// Jumps if the test gives this result.
    If(Test, bool, Target),
    /// Jumps by a status.
    Switch(Answer, Exits),
    /// Jumps to where a lane left off, if that is among these places.
    Resume(Vec<(Places, Target)>),
    /// Runs one list for each child whose turn it is under this selector, until one jumps out.
    Turns(NodeId, Vec<Vec<Op>>),
    /// Where a label's jumps land. A finished plan has blocks in its place.
    Mark(Label),
    /// What follows stays even if nothing reaches it, so that rustc checks every node. A finished
    /// plan has none.
    Keep,
    /// Steps that a jump to the label leaves.
    Block(Label, Vec<Op>),
}

/// What a node answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "it mirrors `bt_core::Status`")]
pub enum Status {
    Success,
    Failure,
    Running,
}

/// Where a jump goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// On to the next step.
    Next,
    /// To a label.
    Label(Label),
    /// Out of the function.
    Return(Status),
}

/// Where to go on each status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exits {
    /// On Success.
    pub success: Target,
    /// On Failure.
    pub failure: Target,
    /// On Running.
    pub running: Target,
}

/// A point in a node's code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(pub NodeId, pub Point);

/// The points in a node's code that something may jump to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Point {
    /// Before what it does only when it starts.
    Start,
    /// Before what it does on every tick.
    Resume,
    /// A `when` has found its condition still true.
    Holds,
    /// A `parallel` has found `require_all` off.
    AnyWillDo,
    /// Just before its child.
    Child,
    /// Its child has succeeded.
    ChildSucceeded,
    /// Its child has failed.
    ChildFailed,
    /// Its child runs on.
    ChildRunning,
    /// A decorator is about to see its child's answer.
    ChildAnswered,
    /// It must abort what still runs beneath it.
    Abort,
    /// It runs on.
    Running,
    /// It has succeeded.
    Succeeded,
    /// It has failed.
    Failed,
    /// The lane that it tops has succeeded.
    LaneSucceeded,
    /// The lane that it tops has failed.
    LaneFailed,
    /// Its selector has rechecked it.
    Rechecked,
    /// Its parent goes on with the next child.
    After,
}

/// Some of the nodes that a lane can rest at.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Places {
    /// The lane.
    pub lane: usize,
    /// A range that holds them all.
    pub range: Range<NodeId>,
    /// The nodes themselves, if they are few enough to list.
    pub few: Option<Vec<NodeId>>,
}

/// A place that holds no state, and so can simply be moved to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spot {
    /// Nothing runs.
    Idle,
    /// The child of a `parallel` has succeeded.
    Succeeded,
    /// The child of a `parallel` has failed.
    Failed,
    /// A node.
    Node(NodeId),
}

/// Something to do.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Moves a lane, whatever it holds.
    Move(usize, Spot),
    /// Moves a node's lane to it. If the flag is set, whatever else rests there is aborted first.
    Park(NodeId, bool),
    /// Makes a node's lane idle if it rests at that node.
    Leave(NodeId),
    /// Aborts what runs in a lane, on behalf of a node.
    Abort(usize, NodeId),
    /// Does so only if the lane rests at one of these places.
    AbortAmong(Places, NodeId),
    /// Takes a node's contested storage out of the state, before it starts.
    SetAside(NodeId),
    /// Puts it back, since the node has finished and the branch that it might have preempted runs on.
    PutBack(NodeId),
    /// Aborts the branch whose lanes a node has set aside.
    AbortAside(NodeId),
    /// Zeroes a node's timer or count, or empties its cell.
    Reset(NodeId),
    /// Sets a cooldown's deadline.
    CoolDown(NodeId),
    /// Stores a `once`'s result.
    Remember(NodeId, Status),
    /// Counts a service's timer down, and runs the service if it is due.
    Serve(NodeId),
    /// Decides the order of a random, weighted or utility selector.
    Order(NodeId),
    /// Shows a decorator its child's status, which [`Action::Note`] left, and notes its answer.
    Review(NodeId),
    /// Notes a status for a decorator.
    Note(NodeId, Status),
    /// Ends a decorator that has finished.
    End(NodeId),
    /// Tells the listener that a node has started (`Running`) or finished.
    Report(NodeId, Status),
}

/// Something that is true or false. Evaluating it may change the state.
#[derive(Clone, Debug, PartialEq)]
pub enum Test {
    /// A built-in leaf that finishes at once succeeds.
    Leaf(NodeId),
    /// A lane rests at one of these places.
    At(Places),
    /// A lane is at this spot.
    Is(usize, Spot),
    /// A lane under a `parallel` has its result.
    Finished(usize),
    /// A cooldown's deadline is yet to come.
    CoolingDown(NodeId),
    /// This tick uses up a timeout.
    TimesOut(NodeId),
    /// One more run is a `repeat`'s or `retry`'s last.
    CountsLast(NodeId),
    /// A local subtree's arguments could be evaluated, and are now stored.
    Binds(NodeId),
    /// A `when`'s condition is true.
    Holds(NodeId),
    /// A field that a `when` watches has changed.
    Changed(NodeId),
    /// A node's setting of this name is on.
    Flag(NodeId, &'static str),
    /// A `when`'s condition has turned true.
    Turns(NodeId),
    /// A decorator could be built or resumed.
    Acquires(NodeId),
    /// A decorator answers in its child's place, and that answer is noted.
    Overrules(NodeId),
    /// The status noted for a decorator is Running.
    RunsOn(NodeId),
}

/// Something that gives a status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    /// Starts or resumes a leaf, and moves its lane to it if it runs on. If the flag is set,
    /// whatever else rests there is aborted first.
    Leaf(NodeId, bool),
    /// Calls a part's function.
    Part(usize),
    /// A `once`'s result, or Running while it has none.
    Remembered(NodeId),
    /// The status noted for a decorator.
    Noted(NodeId),
}

impl Op {
    /// Visits every target in it, those of nested steps included.
    pub(super) fn each_target(&mut self, visit: &mut impl FnMut(&mut Target)) {
        match self {
            Self::Do(_) | Self::Mark(_) | Self::Keep => {}
            Self::Jump(target) | Self::If(_, _, target) => visit(target),
            Self::Switch(
                _,
                Exits {
                    success,
                    failure,
                    running,
                },
            ) => [success, failure, running].into_iter().for_each(visit),
            Self::Resume(arms) => arms.iter_mut().for_each(|(_, target)| visit(target)),
            Self::Turns(_, lists) => lists
                .iter_mut()
                .flatten()
                .for_each(|op| op.each_target(visit)),
            Self::Block(_, ops) => ops.iter_mut().for_each(|op| op.each_target(visit)),
        }
    }

    /// Whether the step after it can be reached from it.
    pub(super) fn falls_through(&self) -> bool {
        match self {
            Self::Jump(target) => *target == Target::Next,
            Self::Switch(_, exits) => {
                [exits.success, exits.failure, exits.running].contains(&Target::Next)
            }
            _ => true,
        }
    }
}
