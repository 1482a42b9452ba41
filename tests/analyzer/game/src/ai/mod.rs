bt_core::include_tree!("Counter.tbt");

pub fn laps(counter: &Counter) -> bt_core::Value {
    counter.laps
}
