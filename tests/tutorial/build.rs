//! Writes each Rust block of the tutorial to a file.

use std::path::Path;
use std::{env, fs, io};

const PAGE: &str = "../../docs/getting-started.md";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed={PAGE}");
    let out = env::var_os("OUT_DIR").unwrap_or_default();
    let page = fs::read_to_string(PAGE)?;
    let blocks = page
        .split("```")
        .filter_map(|block| block.strip_prefix("rust"));
    for (name, code) in blocks.filter_map(|block| block.trim_start().split_once('\n')) {
        let name = name.trim_start_matches("//").trim().replace('/', "-");
        fs::write(Path::new(&out).join(name), code)?;
    }
    Ok(())
}
