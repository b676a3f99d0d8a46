/** 32-bit FNV-1a over UTF-16 units. For checksums and fingerprints; never for secrecy. */
export function fnv(text: string, seed: number = 0x811c9dc5): number {
  let hash = seed;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return hash >>> 0;
}

/** 16 hex digits that stand for `text` in a file name. */
export function fileKey(text: string): string {
  return [fnv(text), fnv(text, 0x9e3779b9)].map((half) => half.toString(16).padStart(8, '0')).join('');
}
