//! Which nodes may stand under which.

use super::{Place, Resolver};
use crate::catalog::{Arity, Kind, Rule, SettingType};
use crate::diagnostic::Diagnostic;
use crate::model::{NodeId, Value};
use crate::syntax::{self, Head};

impl Resolver<'_> {
    pub(super) fn has_children_for(&mut self, kind: &Kind, node: &syntax::Node) -> bool {
        let (Head::Key(name) | Head::Name(name)) = &node.head else {
            return true;
        };
        let in_file = matches!(node.head, Head::Key(_));
        let add = if in_file {
            "link a node under it, or remove it"
        } else {
            "put a node in braces after it"
        };
        let (message, help) = match (kind.arity(), node.children.len()) {
            (Arity::Leaf, 0) | (Arity::Decorator, 1) | (Arity::Composite, 1..) => return true,
            (Arity::Leaf, _) => (
                format!("`{name}` takes no children"),
                "to run one node after another, put both under a `sequence`",
            ),
            (Arity::Decorator, 0) => (format!("`{name}` needs a child"), add),
            (Arity::Decorator, count) => (
                format!("`{name}` takes one child, but has {count}"),
                "put them under a `sequence` or a `selector`",
            ),
            (Arity::Composite, 0) => (format!("`{name}` needs at least one child"), add),
        };
        self.report(Diagnostic::error(node.origin, message).help(help));
        false
    }

    /// The `score` of `score => node`, where the parent wants one.
    pub(super) fn score(&mut self, node: &syntax::Node, place: Place) -> Option<Value> {
        let wanted = match place.parent.map(|parent| self.tree[parent].rule()) {
            Some(Rule::WeightedSelector) => Some("weight"),
            Some(Rule::UtilitySelector) => Some("score"),
            Some(Rule::Invalid) => return None,
            _ => None,
        };
        let error = match (wanted, &node.score) {
            (None, None) => return None,
            (Some(what), Some(score)) => {
                match self.plain_value(SettingType::Number, score, place.scope) {
                    Ok(value) => return Some(value),
                    Err(cause) => Diagnostic::error(score.origin, format!("bad {what}: {cause}")),
                }
            }
            (Some(what), None) => {
                Diagnostic::error(node.origin, format!("this child needs a {what}"))
                    .help(format!("write the {what} before it, as in `1.0 => node`"))
            }
            (None, Some(score)) => {
                Diagnostic::error(score.origin, "this node's parent takes no score")
                    .help("only `weighted_selector` and `utility_selector` take `number => node`")
            }
        };
        self.report(error);
        Some(Value::Number(0.0))
    }

    /// Checks what a node's settings ask of each other and of the nodes around it.
    pub(super) fn check_placement(&mut self, id: NodeId) {
        match self.tree[id].rule() {
            Rule::When => self.check_when(id),
            Rule::Call if self.game.generic_context => {
                let error = Diagnostic::error(self.tree[id].origin, "`call` needs to know the context's type")
                    .help("use the long form of `include_tree!`, and give it a signature such as `fn tick(&mut self, cx: &mut Npc, dt: f32);`");
                self.report(error);
                self.tree.nodes[id].kind = &crate::catalog::INVALID;
            }
            _ => {}
        }
    }

    fn check_when(&mut self, id: NodeId) {
        let node = &self.tree[id];
        let [_, aborts, watch, restart] = node.written.origins[..] else {
            return;
        };
        let parent = self
            .tree
            .parent_past_locals(id)
            .map(|parent| self.tree[parent].rule());
        let misplaced = node.aborts_lower_priority() && parent != Some(Rule::Selector);
        let mut errors = Vec::new();
        if let Some(aborts) = aborts.filter(|_| misplaced && parent != Some(Rule::Invalid)) {
            let help = if parent == Some(Rule::ReactiveSelector) {
                "a `reactive_selector` tries its earlier children on every tick already: make it a `selector`"
            } else {
                "move this `when` directly under a `selector`, or use `aborts = own_branch`"
            };
            let message = "a `when` can abort lower priorities only directly under a `selector`";
            errors.push(Diagnostic::error(aborts, message).help(help));
        }
        let restarts = *node.setting("restart") != Value::Flag(false);
        if let Some(restart) = restart.filter(|_| restarts && watch.is_none()) {
            errors.push(Diagnostic::error(restart, "`restart` needs `watch`").help(
                "name the fields whose change restarts the branch, as in `watch = [self.target]`",
            ));
        }
        if let Some(watch) = watch.filter(|_| *node.setting("aborts") == Value::Choice("none")) {
            errors.push(
                Diagnostic::error(
                    watch,
                    "`watch` has no effect, since this `when` never rechecks its condition",
                )
                .help("add `aborts = own_branch`, `lower_priority` or `both`"),
            );
        }
        if misplaced {
            self.tree.nodes[id].settings[1] = Value::Choice("own_branch");
        }
        for error in errors {
            self.report(error);
        }
    }
}
