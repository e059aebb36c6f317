# Random numbers from the variable seed, which are the same in every awk, unlike rand()'s.

# From 0 to limit - 1.
function random(limit) {
    seed = (seed * 48271 + 11) % 2147483647
    return int(seed / 128) % limit
}

# One of the words.
function pick(words,    list) {
    return list[1 + random(split(words, list, " "))]
}
