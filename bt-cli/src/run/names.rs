//! Says why a pattern finds nothing in the scene.

use std::collections::HashMap;

use bt_compiler::diagnostic::excerpt;
use bt_compiler::suggest::nearest;
use bt_core::host::Pattern;
use bt_world::{Object, World};

/// These are the names and tags of the objects that a run begins with. None are added later.
pub struct Names {
    objects: Vec<(String, Vec<String>)>,
    /// Complaints are cached by pattern, since a whole crowd may fail for the same reason.
    complaints: HashMap<String, Option<String>>,
}

impl Names {
    pub fn new(world: &World) -> Self {
        let entry = |object: &Object| (object.name().to_owned(), object.tags().to_vec());
        Self {
            objects: world.objects().map(entry).collect(),
            complaints: HashMap::new(),
        }
    }

    /// What is wrong with a pattern that nothing has ever matched.
    pub fn complaint(&mut self, pattern: Pattern<'_>) -> Option<String> {
        let (absent, text) = match pattern {
            Pattern::Name(name) => ("no object is named", name),
            Pattern::Prefix(prefix) => ("no object's name begins with", prefix),
            Pattern::Tag(tag) => ("no object is tagged", tag),
            _ => return None,
        };
        let absent = format!("{absent} \"{}\"", excerpt(text));
        if let Some(known) = self.complaints.get(&absent) {
            return known.clone();
        }
        let has_match = self
            .objects
            .iter()
            .any(|(name, tags)| pattern.matches(name, tags));
        let complaint = (!has_match).then(|| absent.clone() + &self.hint(pattern, '"'));
        self.complaints.insert(absent, complaint.clone());
        complaint
    }

    /// Returns a hint such as `; did you mean "Player"?`, or an empty string. It may offer a tag
    /// for a name, and the reverse.
    pub fn hint(&self, pattern: Pattern<'_>, quote: char) -> String {
        let names = || {
            self.objects
                .iter()
                .map(|(name, _)| name)
                .filter(|name| !name.is_empty())
        };
        let tags = self.objects.iter().flat_map(|(_, tags)| tags);
        let like_name = |text| nearest(text, names()).cloned();
        let like_tag = |text| nearest(text, tags).map(|tag| format!("#{tag}"));
        let meant = match pattern {
            Pattern::Name(name) => like_name(name).or_else(|| like_tag(name)),
            Pattern::Tag(tag) => like_tag(tag).or_else(|| like_name(tag)),
            Pattern::Prefix(prefix) => {
                let start = |name: &String| {
                    name.chars()
                        .take(prefix.chars().count())
                        .collect::<String>()
                };
                nearest(prefix, names().map(start)).map(|start| start + "*")
            }
            _ => None,
        };
        meant.map_or_else(String::new, |name| {
            format!("; did you mean {quote}{}{quote}?", excerpt(&name))
        })
    }
}
