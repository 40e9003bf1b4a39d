//! The property `CA`, which names a game's encoding and so must be found in the bytes.

/// The encoding that each game names, with the offset at which the game begins. No encoding in use
/// has `(` or `;` within a letter, so these can be trusted before decoding.
pub(crate) fn encodings(bytes: &[u8]) -> Vec<(usize, &str)> {
    let (mut found, mut game) = (Vec::new(), None);
    for at in memchr::memchr2_iter(b'(', b'[', bytes) {
        let rest = &bytes[at + 1..];
        if bytes[at] == b'(' {
            game = if rest.trim_ascii_start().starts_with(b";") { Some(at) } else { game };
        } else if let [.., before, b'C' | b'c', b'A' | b'a'] = bytes[..at].trim_ascii_end()
            && !before.is_ascii_alphabetic()
            && let Some(name) = name(rest)
        {
            found.extend(game.take().map(|start| (start, name)));
        }
    }
    found
}

fn name(value: &[u8]) -> Option<&str> {
    let length =
        value.iter().position(|byte| !byte.is_ascii_alphanumeric() && !b"-_.: ".contains(byte))?;
    let name = str::from_utf8(&value[..length]).ok()?.trim();
    (value[length] == b']' && !name.is_empty()).then_some(name)
}
