//! The two traits that every compiled tree has, and questions about what is running.

use core::fmt::Debug;

use super::dyn_tree::{DynTree, Message, ObjectMap, PartSearch, Sealed, ShowBinding, ShowTree};
use super::node_state::{NodeState, Reading};
use super::role::{Role, Storage};
use crate::builtin::{Home, Inbox, Mailbox};
use crate::rules::{ClockStep, During, Group, Moment, Pacing};
use crate::ticket::Tickets;
use crate::{KeyError, Losses, NodeInfo, Value};

/// The user's struct.
pub trait Compiled: Sealed {
    type State: State;

    const NAME: &'static str;
    const KEYS: &'static [&'static str] = &[];

    fn state(&self) -> &Self::State;
    fn state_mut(&mut self) -> &mut Self::State;

    fn get(&self, _key: &str) -> Option<Value> {
        None
    }

    fn set(&mut self, _key: &str, _value: Value) -> Result<(), KeyError> {
        Err(KeyError::Unknown)
    }

    /// Offers a message to each running `latent`, and to the running trees that the next leaves out.
    #[inline(always)]
    fn offer(&mut self, _message: Message<'_>) -> bool {
        false
    }

    /// Offers a message to the trees in the fields that its slots name, whether or not they run.
    #[inline(always)]
    fn offer_to_slots(&mut self, _message: Message<'_>) -> bool {
        false
    }

    /// Maps the fields that are marked `#[entities]`, other than keys and slots.
    fn map_fields(&mut self, _map: ObjectMap<'_>) {}

    /// Implements [`DynTree::slots`].
    fn show_slots<'a>(&'a self, _visit: ShowTree<'_, 'a>) {}

    /// Implements [`DynTree::fields`].
    fn show_fields(&self, _visit: ShowBinding<'_>) {}

    fn tree_in_slot(&self, _node: u16) -> Option<&dyn DynTree> {
        None
    }

    /// Whether the type of a field that a slot names knows a part.
    #[must_use]
    fn slot_types_know(_search: PartSearch<'_>) -> bool {
        false
    }
}

/// The body of `KnowsParts::knows_part` for a compiled tree.
#[must_use]
pub fn knows_part<T: Compiled>(search: PartSearch<'_>) -> bool {
    let nodes = T::State::NODES;
    let mut around = core::iter::successors(search.within, |(_, outer)| outer.within);
    if around.any(|(searched, _)| core::ptr::eq(searched, nodes)) {
        return false;
    }
    let inner = PartSearch {
        within: Some((nodes, &search)),
        ..search
    };
    T::NAME == search.name
        || nodes.iter().any(|node| node.is_named(search.name))
        || T::State::task_types_know(inner)
        || T::slot_types_know(inner)
}

/// The body of `Sealed::__move_clock` for a compiled tree.
#[inline(always)]
pub fn move_clock(tree: &mut impl Compiled, step: ClockStep) {
    tree.state_mut().common_mut().move_clock(step);
    tree.offer(Message::Clock(step));
    move_slots(tree, step);
}

#[inline(always)]
pub fn move_slots(tree: &mut impl Compiled, step: ClockStep) {
    tree.offer_to_slots(Message::Clock(step));
}

/// Maps the objects in a struct's own keys and fields.
pub fn map_blackboard<T: Compiled>(tree: &mut T, map: ObjectMap<'_>) {
    for key in T::KEYS {
        if let Some(object @ Value::Object(_)) = tree.get(key) {
            // A key that holds one object can hold another.
            _ = tree.set(key, map.value(object));
        }
    }
    tree.map_fields(map);
}

impl<T: Compiled> DynTree for T {
    fn name(&self) -> &'static str {
        T::NAME
    }

    fn key_names(&self) -> &'static [&'static str] {
        T::KEYS
    }

    fn key(&self, name: &str) -> Option<Value> {
        self.get(name)
    }

    fn store(&mut self, name: &str, value: Value) -> Result<(), KeyError> {
        self.set(name, value)
    }

    fn table(&self) -> &'static [NodeInfo] {
        T::State::NODES
    }

    fn runs(&self, node: usize) -> bool {
        self.table()
            .get(node)
            .is_some_and(|node| runs(self.state(), node))
    }

    fn tickets(&mut self) -> Option<&mut Tickets> {
        self.state_mut().common_mut().tickets
    }

    fn losses(&self) -> Losses {
        self.state().losses()
    }

    fn reading(&self, node: usize) -> Option<Reading> {
        reading(self.state(), node, self.state().common().now())
    }

    fn bindings(&self, node: usize, visit: ShowBinding<'_>) {
        show(self.state(), &self.table()[node], visit);
    }

    fn fields(&self, visit: ShowBinding<'_>) {
        self.show_fields(visit);
    }

    fn nested(&self, node: usize) -> Option<&dyn DynTree> {
        let node = &self.table()[node];
        tree_of_task(self.state(), node).or_else(|| self.tree_in_slot(node.id))
    }

    fn slots<'a>(&'a self, visit: ShowTree<'_, 'a>) {
        self.show_slots(visit);
    }

    fn knows(&self, search: PartSearch<'_>) -> bool {
        knows_part::<T>(search)
    }

    fn mailboxes(&self) -> (&[Inbox], &[Mailbox], Moment) {
        let common = self.state().common();
        (T::State::EVENTS, common.events, common.now())
    }

    fn deliver(&mut self, message: Message<'_>) -> bool {
        if let Message::Map(map) = message {
            map_blackboard(self, map);
        }
        let now = self.state().common().now();
        message.post(T::State::EVENTS, self.state_mut().common_mut().events, now)
            | self.offer(message)
            | self.offer_to_slots(message)
    }
}

/// The struct's hidden field.
pub trait State {
    const NODES: &'static [NodeInfo];
    const EVENTS: &'static [Inbox] = &[];
    /// These are the names of the deadlines that cooldowns share.
    const GROUPS: &'static [&'static str] = &[];

    fn place(&self, lane: u16) -> u16;

    /// Whether the node at a lane's place has yet to start.
    fn is_starting(&self, _lane: u16) -> bool {
        false
    }

    /// The state of the built-in leaf that a lane rests at.
    fn in_lane(&self, _lane: u16) -> Option<&dyn NodeState> {
        None
    }

    fn in_array(&self, _array: u8, _index: usize) -> Option<&dyn NodeState> {
        None
    }

    fn tree_in_lane(&self, _lane: u16) -> Option<&dyn DynTree> {
        None
    }

    /// Whether the type of one of its tasks knows a part.
    #[must_use]
    fn task_types_know(_search: PartSearch<'_>) -> bool {
        false
    }

    /// The task or the decorator that a lane rests at, if it can be shown.
    fn shown_in_lane(&self, _lane: u16) -> Option<&dyn Debug> {
        None
    }

    /// Shows a node's arguments, and the names that are bound for it. It is `false` if the stored value does not match the pattern.
    fn bindings(&self, _node: u16, _visit: ShowBinding<'_>) -> bool {
        true
    }

    #[inline(always)]
    fn pacing(&mut self) -> Option<&mut Pacing> {
        None
    }

    fn common(&self) -> Common<'_> {
        Common::default()
    }

    #[inline(always)]
    fn common_mut(&mut self) -> CommonMut<'_> {
        CommonMut::default()
    }

    fn losses(&self) -> Losses {
        Losses::default()
    }

    fn set_losses(&mut self, _: Losses) {}
}

/// The state that belongs to no one node. A tree has only what it uses of it.
#[derive(Default)]
pub struct Common<'a> {
    pub clock: Option<&'a Moment>,
    pub home: Option<&'a Home>,

    pub tickets: Option<&'a Tickets>,
    pub events: &'a [Mailbox],
    pub groups: &'a [Group],
}

#[derive(Default)]
pub struct CommonMut<'a> {
    pub clock: Option<&'a mut Moment>,
    pub home: Option<&'a mut Home>,

    pub tickets: Option<&'a mut Tickets>,
    pub events: &'a mut [Mailbox],
    pub groups: &'a mut [Group],
}

impl Common<'_> {
    /// A tree without a clock stays at 0.
    #[must_use]
    pub fn now(&self) -> Moment {
        self.clock.copied().unwrap_or_default()
    }
}

impl CommonMut<'_> {
    #[inline(always)]
    pub fn move_clock(self, step: ClockStep) {
        let Some(clock) = self.clock else { return };
        *clock = clock.moved(step.seconds);
        match step.during {
            During::Tick => Mailbox::deliver(self.events, *clock),
            During::Wait => {}
            During::Off => Mailbox::delay(self.events, step.seconds),
        }
    }
}

/// Whether a node is running.
pub(crate) fn runs(state: &impl State, node: &NodeInfo) -> bool {
    let place = state.place(node.lane);
    (node.id..node.end).contains(&place) && !(place == node.id && state.is_starting(node.lane))
}

pub(crate) fn tree_of_task<'a>(state: &'a impl State, node: &NodeInfo) -> Option<&'a dyn DynTree> {
    (state.place(node.lane) == node.id).then(|| state.tree_in_lane(node.lane))?
}

/// Implements [`DynTree::bindings`].
pub(crate) fn show(state: &impl State, node: &NodeInfo, visit: ShowBinding<'_>) {
    state.bindings(node.id, visit);
    let is_the_games =
        matches!(node.role, Role::Task | Role::Decorate) && state.in_lane(node.lane).is_none();
    if is_the_games && tree_of_task(state, node).is_none() {
        visit("state", state.shown_in_lane(node.lane));
    }
}

/// Whether a node's storage holds its state, and not whatever the last node left there.
pub(crate) fn is_in_use(state: &impl State, node: &NodeInfo) -> bool {
    match node.storage {
        Storage::None => false,
        Storage::Memory(..) | Storage::Cell(_, u16::MAX) => true,
        Storage::Run(..) => runs(state, node),
        Storage::Cell(_, until) | Storage::Order(_, until) => {
            (node.id..until).contains(&state.place(node.lane))
        }
    }
}

/// A built-in node's state, if it has any at the moment.
pub(crate) fn state_of<'a>(state: &'a impl State, node: &NodeInfo) -> Option<&'a dyn NodeState> {
    match node.storage {
        Storage::Run(array, index) | Storage::Memory(array, index) if is_in_use(state, node) => {
            state.in_array(array, index.into())
        }
        _ if matches!(node.role, Role::Task | Role::Region) && runs(state, node) => {
            state.in_lane(node.lane)
        }
        _ => None,
    }
}

pub(crate) fn reading<S: State>(state: &S, node: usize, now: Moment) -> Option<Reading> {
    state_of(state, S::NODES.get(node)?)?.reading(now)
}

/// Whether two states whose lanes are equal agree on all storage that is in use.
pub fn same_where_in_use<S: State>(
    state: &S,
    same_element: impl Fn(u8, usize) -> bool,
    same_cell: impl Fn(u16) -> bool,
) -> bool {
    let mut in_use = S::NODES.iter().filter(|node| is_in_use(state, node));
    in_use.all(|node| match node.storage {
        Storage::None => true,
        Storage::Run(array, index) | Storage::Memory(array, index) => {
            same_element(array, index.into())
        }
        Storage::Cell(index, _) | Storage::Order(index, _) => same_cell(index),
    })
}
