//! Rewords TOML's and serde's errors for the author of a scene.

use toml::de::Error;

use super::SceneError;

const CURLY_QUOTES: [char; 6] = ['“', '”', '„', '‘', '’', '‚'];

/// The keys that hold a list of tables.
const LISTS: [&str; 5] = ["obstacle", "object", "children", "cue", "stand_in"];

const ACTIONS: &str = "write one of `do.walk = { route = [[0, 0, 0]], speed = 2 }`, \
    `do.noise = { radius = 12 }`, `do.event = \"Hit\"`, `do.teleport = [0, 0, 0]` \
    or `do = \"remove\"`";

/// How serde names what it expected, and how a scene writes that.
const EXPECTED: [(&str, &str); 8] = [
    ("f32", "a number"),
    ("u64", "a whole number that is not negative"),
    ("a sequence", "a list, in square brackets"),
    (
        "struct Obstacle",
        "a table, such as `{ position = [0, 0, 0], size = [1, 3, 8] }`",
    ),
    (
        "struct ObjectSpec",
        "a table, such as `{ position = [0, 0, 0] }`",
    ),
    (
        "struct Cue",
        "a table, such as `{ object = \"Crate\", do = \"remove\" }`",
    ),
    (
        "struct variant Action::Noise",
        "a table, as in `do.noise = { radius = 12 }`",
    ),
    (
        "struct variant Action::Walk",
        "a table, as in `do.walk = { route = [[0, 0, 0]], speed = 2 }`",
    ),
];

/// Rewords the error for text that is not TOML.
pub(super) fn of_syntax(error: &Error, text: &str) -> SceneError {
    let at = offset(error);
    if text
        .get(at..)
        .is_some_and(|rest| rest.starts_with('\u{a0}'))
    {
        return SceneError::new("this is a no-break space: type a plain one").at_offset(text, at);
    }
    let (start, line) = lines(text, at).last().unwrap_or_default();
    let is_unpaired = |straight| line.matches(straight).count() % 2 == 1;
    let mut curly = line.match_indices(CURLY_QUOTES);
    match curly.find(|(column, _)| start + column == at || is_unpaired('"') || is_unpaired('\'')) {
        Some((column, quote)) => {
            let message = format!("{quote} is a curly quote: type a straight \" on both sides");
            SceneError::new(message).at_offset(text, start + column)
        }
        None => of_content(error, text),
    }
}

/// Rewords the error for TOML that is not a scene.
pub(super) fn of_content(error: &Error, text: &str) -> SceneError {
    let at = offset(error);
    // `[object]` is noticed only at the next `[object]` or `[[object]]`, if there is one.
    let header =
        lines(text, at).find_map(|(start, line)| Some((start, single_bracketed_list(line)?)));
    let (at, message) = match header {
        Some((start, key)) => (
            start,
            format!("`[{key}]` needs double brackets, as there can be many: write `[[{key}]]`"),
        ),
        None => (at, in_plain_words(error.message())),
    };
    SceneError::new(message).at_offset(text, at)
}

fn in_plain_words(message: &str) -> String {
    if message.starts_with("wanted exactly 1 element") {
        return "a cue does exactly one thing: give each `do` a [[cue]] of its own".to_owned();
    }
    let of_actions = [
        "wanted string or table",
        "expected table, found",
        "invalid type: unit variant",
    ];
    if of_actions.iter().any(|start| message.starts_with(start)) {
        return format!("this is not an action: {ACTIONS}");
    }
    let message = message.replace("invalid type: map", "invalid type: table");
    EXPECTED.iter().fold(message, |message, (rust, plain)| {
        message.replace(&format!("expected {rust}"), &format!("expected {plain}"))
    })
}

fn single_bracketed_list(line: &str) -> Option<&str> {
    let key = line
        .trim_start()
        .strip_prefix('[')?
        .split_once(']')?
        .0
        .trim();
    let is_list = key.split('.').all(|part| LISTS.contains(&part));
    is_list.then_some(key)
}

fn offset(error: &Error) -> usize {
    error.span().map_or(0, |span| span.start)
}

/// Each line with its offset, as far as the one that holds `end`.
fn lines(text: &str, end: usize) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.split_inclusive('\n').scan(0, |next, line| {
        Some((std::mem::replace(next, *next + line.len()), line))
    });
    lines.take_while(move |&(start, _)| start <= end)
}
