/** Tells a path from other code, and finds what it means from the project's root. */

const PATH = /^[\p{L}\p{N}_.*/-]+$/u;
const FILE_NAME =
  /(^|\/)(\.[a-z][\w.*-]*|(Make|Docker|Gem|Pod)file|LICENSE|CODEOWNERS|node_modules)$|\.(\*|[cm]?[jt]sx?|json[cl]?|ya?ml|toml|lock[b]?|md|py|rs|go|rb|sql|sh|css|html|xml|txt|csv|sum|mod|pem|key|p12|db|sqlite3?|log|ini|cfg|properties|pbxproj|xcodeproj|dart|swift|kt|java|proto|prisma|tfstate|tfvars|snap)$/;
/** Members and packages that are spelled like files. */
const CODE = /^(process\.env|console\.log|import\.meta|(node|next|vue|three)\.js$|origin\/|\.(only|skip)$)/i;
const SAMPLES = '!**/*.{example,sample,template}';
const MAX_PLACES = 3;

/** The places below the root where `name` is a file or a folder. */
function placesOf(name: string, files: readonly string[]): string[] {
  const places = files.flatMap((file) => {
    const at = `/${file}/`.indexOf(`/${name}/`);
    return at < 0 ? [] : file.slice(0, at + name.length);
  });
  return [...new Set(places)];
}

/** The globs that a code span names. `files` are the project's. With `anywhere`, a lone name counts in every folder. */
export function globsNamedBy(span: string, files: readonly string[], anywhere: boolean): string[] {
  const typed = span.replaceAll('\\', '/').replace(/^\.\//, '');
  if (!PATH.test(typed) || CODE.test(typed) || /^\/|(^|\/)\.\.(\/|$)|\.{3}|^[.*/]+$/.test(typed)) return [];
  const [name, end] = [typed.replace(/\/\**$/, ''), /\/\**$/.test(typed) ? '/**' : ''];
  const isLone = !name.includes('/');
  if (name.includes('*')) {
    if (!/[/.]/.test(typed)) return [];
    return [isLone ? `**/${typed}` : typed, ...(/\.env\.?\*$/.test(name) ? [SAMPLES] : [])];
  }
  const places = placesOf(name, files);
  if (isLone && !end && !FILE_NAME.test(name) && !places.includes(name)) return [];
  // "`.pem` files" are named by their ending.
  if (anywhere && /^\.(?!env\b)/.test(name) && isLone && !end && places.length === 0) {
    return FILE_NAME.test(`x${name}`) ? [`**/*${name}`] : [];
  }
  if (anywhere && isLone) return [`**/${name}${end}`];
  if (places.length === 0 || places.includes(name)) return [name + end];
  return places.length > (isLone ? 1 : MAX_PLACES) ? [] : places.map((place) => place + end);
}
