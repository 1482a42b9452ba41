//! `bt graph`

mod cards;
mod dot;
mod mermaid;
mod svg;

use std::path::PathBuf;

use crate::load::Options;
use crate::{Failure, output};

#[derive(clap::Args)]
pub struct Graph {
    /// A .tbt file
    file: PathBuf,
    /// What to write to standard output
    #[arg(long, value_enum, default_value_t = Format::Svg)]
    format: Format,
    #[command(flatten)]
    options: Options,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// A finished picture
    Svg,
    /// For Graphviz
    Dot,
    /// For Markdown on GitHub and GitLab
    Mermaid,
}

impl Graph {
    pub fn run(&self) -> Result<(), Failure> {
        let (loaded, project) = self.options.load_valid(&self.file)?;
        let cards = cards::of(&loaded.name, &loaded.tree, project.kinds());
        output::result(&match self.format {
            Format::Svg => svg::Svg(&cards).to_string(),
            Format::Dot => dot::Dot(&cards).to_string(),
            Format::Mermaid => mermaid::Mermaid(&cards).to_string(),
        })
    }
}
