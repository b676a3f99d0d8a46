/** A command that fails in this project, and the variant that works. */
export interface Fix {
  id: string;
  fails: string;
  text: string;
}
