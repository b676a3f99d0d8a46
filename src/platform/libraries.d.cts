export function bash(): typeof import('unbash', { with: { 'resolution-mode': 'import' }});
export function globs(): typeof import('picomatch');
export function javascript(): typeof import('acorn');
export function jsonc(): typeof import('jsonc-parser');
export function toml(): typeof import('smol-toml', { with: { 'resolution-mode': 'import' }});
export function yaml(): typeof import('js-yaml');
