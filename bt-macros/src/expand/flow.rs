//! A plan's jumps and blocks as Rust.

use bt_compiler::model::NodeId;
use bt_compiler::plan::{Answer, Exits, Label, Op, Places, Point, Status, Target, Test};
use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::Lifetime;

use super::lanes::range_pattern;
use super::leaf_types::TypedLeaves;
use super::{Generator, number};

/// The statements to run on each status. One that is empty goes on to the next step.
#[derive(Clone)]
pub struct Arms {
    pub success: TokenStream,
    pub failure: TokenStream,
    pub running: TokenStream,
}

impl Arms {
    /// The same, after `finished` on Success or Failure, and after `running` on Running.
    pub fn after(&self, finished: &TokenStream, running: &TokenStream) -> Self {
        let Self {
            success,
            failure,
            running: goes_on,
        } = self;
        Self {
            success: quote!(#finished #success),
            failure: quote!(#finished #failure),
            running: quote!(#running #goes_on),
        }
    }

    pub fn switch(&self, status: &TokenStream) -> TokenStream {
        let Self {
            success,
            failure,
            running,
        } = self;
        quote! {
            match #status {
                __bt::Success => { #success }
                __bt::Failure => { #failure }
                __bt::Running => { #running }
            }
        }
    }
}

pub fn status(status: Status) -> TokenStream {
    match status {
        Status::Success => quote!(__bt::Success),
        Status::Failure => quote!(__bt::Failure),
        Status::Running => quote!(__bt::Running),
    }
}

impl Generator<'_> {
    /// The body of a function, or of one turn of a loop.
    pub(super) fn steps(&self, ops: &[Op]) -> TokenStream {
        let typed = self.typed_leaves(ops);
        let (declarations, steps) = (
            typed.iter().map(|&id| Self::declare_type(id)),
            self.block(ops, &typed),
        );
        quote!(#(#declarations)* #steps)
    }

    fn block(&self, ops: &[Op], typed: &TypedLeaves) -> TokenStream {
        ops.iter().map(|op| self.step(op, typed)).collect()
    }

    fn step(&self, op: &Op, typed: &TypedLeaves) -> TokenStream {
        match op {
            Op::Do(action) => self.action(action),
            Op::Jump(target) => self.jump(*target),
            Op::If(Test::Acquires(id), _, target) => {
                self.acquire_decorator(*id, &self.jump(*target))
            }
            Op::If(test, result, target) => {
                let (test, jump) = (self.test(test), self.jump(*target));
                let not = (!result).then(|| quote!(!));
                quote!(if #not #test { #jump })
            }
            Op::Switch(Answer::Leaf(id, displaces), exits) if self.plain_leaf(*id).is_some() => {
                self.stateless(
                    *id,
                    *displaces,
                    &self.arms(*exits),
                    &self.answer_of(*id, typed),
                )
            }
            Op::Switch(Answer::Leaf(id, displaces), exits) => {
                self.leaf(*id, *displaces, &self.arms(*exits))
            }
            Op::Switch(answer, exits) => self.arms(*exits).switch(&self.answer(*answer)),
            Op::Resume(arms) => self.resume(arms, typed),
            Op::Turns(id, lists) => self.turns(*id, lists),
            Op::Block(label, ops) => {
                let (label, steps) = (self.label_of(*label), self.block(ops, typed));
                quote!(#label: { #steps })
            }
            Op::Mark(_) | Op::Keep => unreachable!("a finished plan has neither"),
        }
    }

    fn arms(&self, exits: Exits) -> Arms {
        Arms {
            success: self.jump(exits.success),
            failure: self.jump(exits.failure),
            running: self.jump(exits.running),
        }
    }

    fn jump(&self, target: Target) -> TokenStream {
        match target {
            Target::Next => TokenStream::new(),
            Target::Label(label) => {
                let label = self.label_of(label);
                quote!(break #label;)
            }
            Target::Return(answer) => {
                let answer = status(answer);
                quote!(return #answer;)
            }
        }
    }

    fn resume(&self, arms: &[(Places, Target)], typed: &TypedLeaves) -> TokenStream {
        let lane = self.lane(arms[0].0.lane);
        let (mut by_variant, mut by_range) = (Vec::new(), Vec::new());
        for (places, target) in arms {
            let mut jump = self.jump(*target);
            if typed.contains(&places.range.start) && places.range.len() == 1 {
                let may_run = self.may_run(places.range.start);
                jump = quote!(if #may_run { #jump });
            }
            let (list, pattern) = match &places.few {
                Some(nodes) => (&mut by_variant, self.any_of(nodes)),
                None => (&mut by_range, range_pattern(places)),
            };
            list.push(quote!(#pattern => { #jump }));
        }
        let otherwise =
            (!by_range.is_empty()).then(|| quote!(match #lane.place() { #(#by_range)* _ => {} }));
        if by_variant.is_empty() {
            return otherwise.unwrap_or_default();
        }
        quote!(match #lane { #(#by_variant)* _ => { #otherwise } })
    }

    /// The only loop in a tick. Each child has one turn at most.
    fn turns(&self, id: NodeId, lists: &[Vec<Op>]) -> TokenStream {
        let (cell, pattern) = (self.cell_of(id), self.cell_variant(id, [quote!(turns)]));
        let count = number(lists.len());
        let children = (0..lists.len()).map(number);
        let steps = lists.iter().map(|ops| self.steps(ops));
        quote! {
            for _ in 0..#count {
                let #pattern = &#cell else { break };
                match turns.current() {
                    #(__bt::Some(#children) => { #steps })*
                    _ => break,
                }
                if let #pattern = &mut #cell {
                    turns.advance();
                }
            }
        }
    }

    /// A label names the place that leaving its block leads to.
    fn label_of(&self, Label(id, point): Label) -> Lifetime {
        let (before, after) = match point {
            Point::LaneSucceeded if id == 0 => {
                return Lifetime::new("'succeeded", Span::call_site());
            }
            Point::LaneFailed if id == 0 => return Lifetime::new("'failed", Span::call_site()),
            Point::Start => ("start_", ""),
            Point::Resume => ("", ""),
            Point::Holds => ("", "_holds"),
            Point::AnyWillDo => ("", "_needs_one"),
            Point::Child => ("under_", ""),
            Point::ChildSucceeded => ("", "_child_succeeded"),
            Point::ChildFailed => ("", "_child_failed"),
            Point::ChildRunning => ("", "_child_running"),
            Point::ChildAnswered => ("", "_child_answered"),
            Point::Abort => ("", "_aborts"),
            Point::Running => ("", "_runs_on"),
            Point::Succeeded => ("", "_succeeded"),
            Point::Failed => ("", "_failed"),
            Point::LaneSucceeded => ("", "_lane_succeeded"),
            Point::LaneFailed => ("", "_lane_failed"),
            Point::Rechecked => ("", "_rechecked"),
            Point::After => ("after_", ""),
        };
        Lifetime::new(
            &format!("'{before}{}_{id}{after}", self.short_name(id)),
            Span::call_site(),
        )
    }
}
