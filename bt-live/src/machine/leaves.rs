//! Hands each built-in leaf its settings.

use bt_compiler::catalog::{Memory, Pace, Rule};
use bt_compiler::model::NodeId;
use bt_compiler::model::Value::{Choice, Count, Event, Finding, Flag, Key, Number, Position, Text};
use bt_core::__private::{self as bt, Destination, Move, Test};
use bt_core::{IntoStatus, Status, Value};

use super::{Host, Pass};

impl Pass<'_> {
    pub(super) fn leaf(&mut self, id: NodeId, starts: bool) -> Status {
        let (node, seat) = (&self.version.tree[id], self.version.seats[id]);
        match (node.rule(), &node.settings[..]) {
            (Rule::Wait, &[Number(seconds), Number(up_to)]) => {
                let left = &mut self.machine.timers[seat];
                if starts {
                    *left = bt::wait_time(seconds, up_to, self.game.host());
                }
                if bt::runs_down(left, self.dt) {
                    Status::Success
                } else {
                    Status::Running
                }
            }
            (Rule::Call, _) => self.game.call(seat),
            (Rule::Builtin(Pace::Move { follows }, _), _) => self.walk(id, follows, starts),
            (Rule::Builtin(Pace::Gradual, _), &[Key(key), Number(speed)]) => {
                let key = self.key(key);
                bt::nav_face(self.game.host(), self.dt, key, speed)
            }
            _ => self.instant(id).into_status(),
        }
    }

    fn instant(&mut self, id: NodeId) -> bool {
        let (node, seat) = (&self.version.tree[id], self.version.seats[id]);
        match (node.kind.key, &node.settings[..]) {
            ("log", [Text(text)]) => bt::log(text),
            ("chance", &[Number(probability)]) => bt::chance(self.game.host(), probability),
            ("event.received", &[Event(event), Number(within), Flag(consume)]) => {
                let now = self.machine.clock;
                bt::event_received(&mut self.machine.mailboxes[event], now, within, consume)
            }
            ("event.send", [Text(event)]) => bt::event_send(self.game.host(), event),
            ("bb.has", &[Key(key)]) => self.read(key, |cx, key| bt::bb_has(cx, key)),
            ("bb.clear", &[Key(key)]) => self.write(key, |_, key| bt::bb_clear(key)),
            ("bb.set", &[Key(key), Flag(flag)]) => self.write(key, |_, key| bt::bb_set(key, flag)),
            ("bb.flag", &[Key(key)]) => bt::bb_flag(self.key(key)),
            ("bb.number", &[Key(key), Number(value), Flag(add)]) => {
                self.write(key, |_, key| bt::bb_number(key, value, add))
            }
            ("bb.compare", &[Key(key), Choice(sign), Number(value)]) => {
                bt::bb_compare(self.key(key), test(sign), value)
            }
            ("bb.here", &[Key(key)]) => self.write(key, |cx, key| bt::bb_here(cx, key)),
            (
                "see",
                &[
                    Text(ref object),
                    Number(range),
                    Number(cone),
                    Number(eye),
                    Finding(keys),
                    Count(points),
                ],
            ) => self.find(keys, |cx, key, detail| {
                bt::see(cx, object, range, cone, eye, key, detail, points)
            }),
            ("near", &[Text(ref object), Number(distance), Finding(keys)]) => {
                self.find(keys, |cx, key, at| bt::near(cx, object, distance, key, at))
            }
            ("within", &[Key(key), Number(distance)]) => {
                self.read(key, |cx, key| bt::within(cx, key, distance))
            }
            ("hear", &[Number(within), Number(hearing), Finding(keys)]) => {
                let mut ear = self.machine.ears[seat];
                let heard = self.find(keys, |cx, key, source| {
                    bt::hear(cx, &mut ear, within, hearing, key, source)
                });
                self.machine.ears[seat] = ear;
                heard
            }
            ("nav.stop", []) => bt::nav_stop(self.game.host()),
            (key, _) => unreachable!("the interpreter lacks the kind `{key}`"),
        }
    }

    fn destination(&mut self, id: NodeId) -> Option<Destination> {
        let (node, seat) = (&self.version.tree[id], self.version.seats[id]);
        match (node.kind.key, &node.settings[..]) {
            ("nav.position", &[Position(to), Number(speed), Number(stop)]) => {
                bt::nav_position(to, speed, stop)
            }
            ("nav.object", &[Text(ref object), Number(speed), Number(stop)]) => {
                bt::nav_object(self.game.host(), object, speed, stop)
            }
            ("nav.target", &[Key(key), Number(speed), Number(stop), _]) => {
                self.read(key, |cx, key| bt::nav_target(cx, key, speed, stop))
            }
            ("nav.patrol", &[Text(ref route), Number(speed), Number(stop)]) => {
                let (_, patrol) = &mut self.machine.walks[seat];
                bt::nav_patrol(self.game.host(), patrol, route, speed, stop)
            }
            ("nav.wander", &[Number(radius), Number(speed)]) => {
                bt::nav_wander(self.game.host(), &mut self.machine.home, radius, speed)
            }
            (key, _) => unreachable!("the interpreter lacks the kind `{key}`"),
        }
    }

    fn walk(&mut self, id: NodeId, follows: bool, starts: bool) -> Status {
        let (node, seat) = (&self.version.tree[id], self.version.seats[id]);
        let mut asked = self.machine.walks[seat].0.filter(|_| !starts);
        if starts || follows && *node.setting("follow") != Flag(false) {
            let destination = self.destination(id);
            asked = Move::ask(self.game.host(), asked, destination);
        }
        let (latest, patrol) = &mut self.machine.walks[seat];
        *latest = asked;
        if asked.is_none() {
            return Status::Failure;
        }
        let status = Move::status(self.game.host());
        let patrols = matches!(node.rule(), Rule::Builtin(_, Some(Memory::Patrol)));
        if patrols && status != Status::Running {
            patrol.finish_leg();
        }
        status
    }

    pub(super) fn abort_move(&mut self, id: NodeId) {
        if let (Some(asked), _) = self.machine.walks[self.version.seats[id]] {
            asked.abort(self.game.host());
        }
    }

    fn key(&self, key: usize) -> Value {
        self.game.key(self.version.keys[key])
    }

    fn read<T>(&mut self, key: usize, leaf: impl FnOnce(&mut dyn Host, Value) -> T) -> T {
        let value = self.key(key);
        leaf(self.game.host(), value)
    }

    fn write(&mut self, key: usize, leaf: impl FnOnce(&mut dyn Host, &mut Value) -> bool) -> bool {
        let mut value = self.key(key);
        let result = leaf(self.game.host(), &mut value);
        self.game.set_key(self.version.keys[key], value);
        result
    }

    fn find(
        &mut self,
        keys: Option<(usize, usize)>,
        leaf: impl FnOnce(&mut dyn Host, &mut Value, &mut Value) -> bool,
    ) -> bool {
        let Some((key, detail)) = keys else {
            return leaf(self.game.host(), &mut Value::Empty, &mut Value::Empty);
        };
        let mut value = self.key(detail);
        let found = self.write(key, |cx, key| leaf(cx, key, &mut value));
        self.game.set_key(self.version.keys[detail], value);
        found
    }
}

fn test(sign: &str) -> Test {
    match sign {
        "<" => Test::Less,
        "<=" => Test::LessOrEqual,
        ">" => Test::Greater,
        ">=" => Test::GreaterOrEqual,
        "==" => Test::Equal,
        _ => Test::NotEqual,
    }
}
