//! What takes the place of the game's kinds and methods.

use std::collections::BTreeSet;

use bt_compiler::diagnostic::excerpt;
use bt_compiler::model::{Operation, Tree};
use bt_compiler::names::snake_case;
use bt_compiler::suggest::nearest;
use bt_live::__private::{StandIn, StandIns};
use bt_world::Scene;

use crate::Failure;
use crate::project::Project;

/// Reads `NAME=fail`, `NAME=2` or `NAME=fail:2`.
pub fn parse(text: &str) -> Result<(String, StandIn), &'static str> {
    let read = || {
        let (name, script) = text.rsplit_once('=')?;
        let mut stand_in = StandIn::default();
        for part in script.split(':').map(str::trim) {
            match part.to_lowercase().as_str() {
                "fail" => stand_in.fails = true,
                "succeed" => stand_in.fails = false,
                _ => stand_in.seconds = part.parse().ok().filter(|seconds| *seconds >= 0.0)?,
            }
        }
        Some((name.trim().to_owned(), stand_in))
    };
    read().ok_or("expected NAME=fail, NAME=SECONDS or NAME=fail:SECONDS")
}

/// Collects the stand-ins of the scene and of the options, which win. A scene may serve many trees,
/// but an option must fit this one.
pub fn gather(
    options: &[(String, StandIn)],
    scene: &Scene,
    project: &Project,
    tree: &Tree,
) -> Result<StandIns, Failure> {
    let kinds = project.locals();
    let called = tree
        .nodes()
        .iter()
        .filter_map(|node| match &node.operation {
            Operation::Call { method } => Some(&method.name),
            _ => None,
        });
    let listed = project
        .manifest
        .iter()
        .flat_map(|manifest| &manifest.methods);
    let known: BTreeSet<_> = kinds
        .iter()
        .map(|kind| &kind.name)
        .chain(called)
        .chain(listed)
        .collect();
    let meant = |name: &String| {
        let method = snake_case(name).filter(|_| !known.contains(name));
        method.unwrap_or_else(|| name.clone())
    };
    if let Some((name, _)) = options
        .iter()
        .find(|(name, _)| !known.contains(&meant(name)))
    {
        let hint = nearest(name, &known).map(|similar| format!("; did you mean `{similar}`?"));
        let (name, hint) = (excerpt(name), hint.unwrap_or_default());
        return Err(Failure::Usage(format!(
            "`{name}` is no kind of the game's and no method that the tree calls{hint}"
        )));
    }
    let in_scene = scene.__stand_ins.iter().map(|spec| {
        let (fails, seconds) = (spec.fails, spec.seconds);
        (meant(&spec.name), StandIn { fails, seconds })
    });
    let scripts = in_scene.chain(
        options
            .iter()
            .map(|(name, stand_in)| (meant(name), *stand_in)),
    );
    let scripts = scripts.collect();
    Ok(StandIns { kinds, scripts })
}
