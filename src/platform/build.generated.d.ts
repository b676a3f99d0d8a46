/** A hash of the sources and `package.json` that this build was made from. Written by `npm run generate`. */
export const BUILD: string;
