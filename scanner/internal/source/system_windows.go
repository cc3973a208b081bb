package source

// noFollow has no equal on Windows. What a search finds behind a link is still read by the usual rules.
const noFollow = 0
