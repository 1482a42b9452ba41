//! Whatever the input, a macro answers with a tree or an error, and never panics.

use std::panic::catch_unwind;

use fastrand::Rng;
use proc_macro2::{Group, TokenStream, TokenTree};

use crate::compile::compile;
use crate::input::Macro;

const EVERYTHING: &str = r#"
    #[derive(Clone, PartialEq, Serialize, Deserialize)]
    #[tree(allow(short_timeout), assets = "AI")]
    struct Guard<T> { #[arg] gun: T, #[key] count: f32 = 1.0, #[cfg(test)] target: Option<ObjectId> }

    fn tick(&mut self, cx: &mut Npc<'_>, dt: f32) {
        selector {
            when(self.count > 0.0, aborts = both, watch = [self.count], restart = true) { rest(dt, "a") },
            reactive_sequence { see("Player", store_as = "target"), nav_target("target", follow = false) },
            parallel(false) { slot(self.gun, with = cx.0), decorate(Tiring) { call("Fire") } },
            utility_selector { 1.0 => once { cx.ammo? > 0 }, dt => race { nav_patrol, hear } },
            service(cx.look(), 0.5, 0.1) { latent(|ticket| cx.ask(ticket), on_abort = cx.cancel()) },
            cooldown(2) { retry(3) { task::<Reload>(Reload::new(), with = *self) } },
        }
    }

    #[node("game.rest")]
    fn rest(seconds: f32, key: &str, times: u32 = 2) {
        repeat(times) { sequence { pause(seconds), bb_compare(key, "<", seconds), event_received(key) } }
    }

    fn pause(limit: f32) { timeout(limit) { task(Nap(limit), with = (limit, cx)) } }
"#;

const FROM_A_FILE: &str = r#"
    "doc/Gunner.tbt",
    #[tree(assets = "../bt-core")]
    struct Gunner { alert: bool }

    fn tick<C: Host>(&mut self, cx: &mut C, dt: f32);

    #[node("game.ammo")]
    fn has_ammo(count: u32 = 1, seconds: f32 = 0) { sequence { cx.ammo >= count, wait(seconds) } }
"#;

/// Mutants may also get these tokens, which neither valid tree has.
const EXTRA_TOKENS: &str = r#"@ _ ; return r#fn 1e99 -1 "" 'a' root subtree"#;

fn expand(which: Macro, input: &str) -> String {
    let input = format!("bt_core [serde trace] {input}");
    compile(which, &input.parse().unwrap()).to_string()
}

fn expand_top_node(node: &str) -> String {
    let input = format!("struct Guard; fn tick(&mut self, cx: &mut (), dt: f32) {{ {node} }}");
    expand(Macro::BehaviorTree, &input)
}

#[track_caller]
fn assert_refused(output: &str, message: &str) {
    assert!(output.contains(message), "{output:.500}");
    assert_eq!(output.matches("compile_error").count(), 1);
    assert!(output.contains("struct Guard") && output.contains("pub fn tick"));
}

#[test]
fn nesting_is_limited() {
    let nested = |levels| format!("{}true{}", "invert {".repeat(levels), "}".repeat(levels));
    assert!(!expand_top_node(&nested(128)).contains("compile_error"));
    assert_refused(&expand_top_node(&nested(129)), "more than 128 levels");
    assert_refused(&expand_top_node(&nested(50_000)), "nested too deeply");
    let negated = format!("{}true", "!".repeat(50_000));
    assert_refused(&expand_top_node(&negated), "nested too deeply");
}

#[test]
fn the_number_of_nodes_is_limited() {
    let wide = format!("sequence {{ {} }}", "true,".repeat(10_000));
    assert_refused(&expand_top_node(&wide), "more than 10000 nodes");
}

/// Every token and group, at any depth.
fn pieces(tokens: TokenStream) -> Vec<TokenTree> {
    let with_inner = |token: TokenTree| match &token {
        TokenTree::Group(group) => [pieces(group.stream()), vec![token]].concat(),
        _ => vec![token],
    };
    tokens.into_iter().flat_map(with_inner).collect()
}

/// Changes about one token in `rarity`. Half of the changes keep the token's sort, so that many
/// mutants get past the parser.
fn mutated(tokens: TokenStream, pool: &[TokenTree], rarity: usize, rng: &mut Rng) -> TokenStream {
    let mut result = Vec::new();
    for mut token in tokens {
        if let TokenTree::Group(group) = &token {
            let inner = mutated(group.stream(), pool, rarity, rng);
            token = Group::new(group.delimiter(), inner).into();
        }
        let sort = std::mem::discriminant(&token);
        match rng.usize(..rarity * 6) {
            0 => {}
            1 => result.extend(rng.choice(pool).cloned()),
            2 => result.extend([token, pool[rng.usize(..pool.len())].clone()]),
            3..6 => {
                let alike = pool
                    .iter()
                    .filter(|other| std::mem::discriminant(*other) == sort);
                result.extend(rng.choice(alike.collect::<Vec<_>>()).cloned());
            }
            _ => result.push(token),
        }
    }
    result.into_iter().collect()
}

/// `MUTANTS=100000` searches longer.
#[test]
fn no_mutant_of_a_valid_tree_panics() {
    let mutants = std::env::var("MUTANTS").map_or(150, |count| count.parse().unwrap());
    let pool = pieces(
        [EVERYTHING, FROM_A_FILE, EXTRA_TOKENS]
            .concat()
            .parse()
            .unwrap(),
    );
    for (which, seed) in [
        (Macro::BehaviorTree, EVERYTHING),
        (Macro::IncludeTree, FROM_A_FILE),
    ] {
        let output = expand(which, seed);
        assert!(!output.contains("compile_error"), "{output:.500}");
        let valid: TokenStream = seed.parse().unwrap();
        let (size, mut refused) = (pieces(valid.clone()).len(), 0);
        for mutant in 0..mutants {
            let rng = &mut Rng::with_seed(mutant);
            let input = mutated(valid.clone(), &pool, size / rng.usize(1..6), rng).to_string();
            // A stray `'` is no token at all.
            if input.parse::<TokenStream>().is_ok() {
                let output = catch_unwind(|| expand(which, &input));
                let output = output.unwrap_or_else(|_| panic!("mutant {mutant} panicked: {input}"));
                refused += u64::from(output.contains("compile_error"));
            }
        }
        assert!(
            (mutants / 10..mutants * 19 / 20).contains(&refused),
            "{refused} were refused"
        );
    }
}
