//! Searches and edits of white space, sixteen bytes at a time.

use wide::u8x16;

const LANES: usize = 16;

/// Whether a byte is white space, as C's `isspace` defines it.
pub fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// All ones in each lane that holds white space.
fn blank_lanes(bytes: u8x16) -> u8x16 {
    let above_tab = bytes - u8x16::splat(b'\t');
    let is_control_blank = above_tab.min(u8x16::splat(b'\r' - b'\t')).simd_eq(above_tab);
    is_control_blank | bytes.simd_eq(u8x16::splat(b' '))
}

fn blank_bits(block: &[u8; LANES]) -> u32 {
    blank_lanes(u8x16::from_array(*block)).to_bitmask()
}

/// The length of the token that `bytes` starts with.
#[inline]
pub fn token_length(bytes: &[u8]) -> usize {
    let (blocks, tail) = bytes.as_chunks();
    for (index, block) in blocks.iter().enumerate() {
        if let bits @ 1.. = blank_bits(block) {
            return index * LANES + bits.trailing_zeros() as usize;
        }
    }
    blocks.len() * LANES + tail.iter().take_while(|&&byte| !is_blank(byte)).count()
}

/// The length of `bytes` without the token, perhaps unfinished, that it ends with.
pub fn through_last_blank(bytes: &[u8]) -> usize {
    let (head, blocks) = bytes.as_rchunks();
    for (index, block) in blocks.iter().enumerate().rev() {
        if let bits @ 1.. = blank_bits(block) {
            return head.len() + index * LANES + bits.ilog2() as usize + 1;
        }
    }
    head.iter().rposition(|&byte| is_blank(byte)).map_or(0, |at| at + 1)
}

/// How many bytes the two start with in common.
pub fn common_prefix(left: &[u8], right: &[u8]) -> usize {
    let length = left.len().min(right.len());
    let (left, right) = (&left[..length], &right[..length]);
    // The C library's comparison uses the widest vectors that this processor has.
    if left == right {
        return length;
    }
    let blocks = left.as_chunks::<LANES>().0.iter().zip(right.as_chunks::<LANES>().0);
    let equal = blocks.take_while(|(a, b)| a == b).count() * LANES;
    equal + left[equal..].iter().zip(&right[equal..]).take_while(|(a, b)| a == b).count()
}

/// Shortens each run of white space to one space, in place, and returns the new length.
/// With `keep_lines`, line ends stay.
///
/// Two texts that differ only in white space become nearly equal, and so compare at memory speed.
pub fn squeeze(bytes: &mut [u8], keep_lines: bool) -> usize {
    const BLOCK: usize = 4 * LANES;
    let kept_blank = u8x16::splat(if keep_lines { b'\n' } else { 0 });
    let whole_blocks = bytes.len() - bytes.len() % BLOCK;
    let mut kept = 0;
    let mut after_blank = false;
    for start in (0..whole_blocks).step_by(BLOCK) {
        // Twice as long as needed, so that every copy out of it can have the same length.
        let mut spaced = [0; 2 * BLOCK];
        let (mut blanks, mut spaces) = (0, 0);
        for (index, block) in bytes[start..start + BLOCK].as_chunks().0.iter().enumerate() {
            let lanes = u8x16::from_array(*block);
            let is_blank = blank_lanes(lanes);
            let is_space = is_blank & !lanes.simd_eq(kept_blank);
            let replaced = (lanes & !is_space) | (u8x16::splat(b' ') & is_space);
            spaced[index * LANES..][..LANES].copy_from_slice(&replaced.to_array());
            blanks |= u64::from(is_blank.to_bitmask()) << (index * LANES);
            spaces |= u64::from(is_space.to_bitmask()) << (index * LANES);
        }
        let before_line_end = (blanks & !spaces) >> 1;
        let dropped = spaces & (blanks << 1 | u64::from(after_blank) | before_line_end);
        after_blank = blanks >> (BLOCK - 1) == 1;

        // Copies each run of kept bytes, and then clears that run's bits in `wanted`.
        let mut packed = [0; 2 * BLOCK];
        let (mut wanted, mut length) = (!dropped, 0);
        while wanted != 0 {
            let from = wanted.trailing_zeros() as usize;
            packed[length % BLOCK..][..BLOCK].copy_from_slice(&spaced[from..][..BLOCK]);
            length += (wanted >> from).trailing_ones() as usize;
            wanted &= wanted.wrapping_add(1 << from);
        }
        bytes[kept..kept + BLOCK].copy_from_slice(&packed[..BLOCK]);
        kept += length;
    }
    bytes.copy_within(whole_blocks.., kept);
    kept + bytes.len() - whole_blocks
}
