//! "Did you mean" hints.

/// The candidate that `name` most likely misspells, if any is close enough.
pub fn nearest<T: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = T>) -> Option<T> {
    let name = name.to_lowercase();
    let length = name.chars().count();
    let tolerance = (length / 3).max(1);
    candidates
        .into_iter()
        // Spares the quadratic comparison when a file holds an absurdly long name.
        .filter(|candidate| candidate.as_ref().chars().count().abs_diff(length) <= tolerance)
        .map(|candidate| {
            let distance = strsim::osa_distance(&name, &candidate.as_ref().to_lowercase());
            (distance, candidate)
        })
        .filter(|(distance, _)| *distance <= tolerance)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}
