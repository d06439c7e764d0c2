//! The arguments of the format's default output validator.

#[derive(Clone, Copy, Debug, Default)]
pub struct Flags {
    pub case_sensitive: bool,
    pub space_change_sensitive: bool,
    pub absolute: Option<f64>,
    pub relative: Option<f64>,
}

impl Flags {
    /// On failure, the argument that is at fault.
    pub fn parse(arguments: &[String]) -> Result<Self, String> {
        let mut flags = Self::default();
        let mut arguments = arguments.iter();
        while let Some(name) = arguments.next() {
            let mut tolerance = || {
                let number = arguments.next().and_then(|text| text.parse::<f64>().ok());
                let number = number.filter(|number| number.is_finite() && *number >= 0.0);
                number
                    .map(Some)
                    .ok_or_else(|| format!("`{name}` without a tolerance after it"))
            };
            match name.as_str() {
                "case_sensitive" => flags.case_sensitive = true,
                "space_change_sensitive" => flags.space_change_sensitive = true,
                "float_absolute_tolerance" => flags.absolute = tolerance()?,
                "float_relative_tolerance" => flags.relative = tolerance()?,
                "float_tolerance" => {
                    flags.absolute = tolerance()?;
                    flags.relative = flags.absolute;
                }
                _ => return Err(format!("the default validator's flag `{name}`")),
            }
        }
        Ok(flags)
    }
}
