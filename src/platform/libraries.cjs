// Packages that most hooks never need. This file is CommonJS, since only `require` can load on first use without waiting.
exports.bash = () => require('unbash');
exports.globs = () => require('picomatch');
exports.javascript = () => require('acorn');
exports.jsonc = () => require('jsonc-parser');
exports.toml = () => require('smol-toml');
exports.yaml = () => require('js-yaml');
