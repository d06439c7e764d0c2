//! TypeScript's compile step. The judge runs itself in the sandbox for it, as it parses a student's text.

use std::fs;
use std::path::Path;

/// The first argument that makes this binary the TypeScript compiler.
pub const STRIP_ARGUMENT: &str = "__strip-types";

/// Writes each `.ts` file's JavaScript beside it, with the source line of each of its lines.
pub fn strip_files(names: impl Iterator<Item = String>) -> Result<(), String> {
    for name in names.filter(|name| name.ends_with(".ts")) {
        let failed = |cause: std::io::Error| format!("{name}: {cause}");
        let stripped =
            super::front::strip_types(&name, &fs::read_to_string(&name).map_err(failed)?)?;
        fs::write(Path::new(&name).with_extension("js"), stripped.code).map_err(failed)?;
        fs::write(
            Path::new(&name).with_extension("js.lines"),
            format!("{:?}", stripped.lines),
        )
        .map_err(failed)?;
    }
    Ok(())
}
