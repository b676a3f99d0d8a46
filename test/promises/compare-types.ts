/**
 * Compares two releases' declarations by structure. Plain assignability would not do: it overlooks an optional field
 * that has gone and a method's narrowed parameter, and it refuses a union that has gained a member.
 */
import ts from 'typescript';

/** Whether programs hand a value `in`, or get it `out`. */
type Flow = 'in' | 'out';

/** Exported types that programs make values of. Any other export is something that they get. */
const PASSED_IN = /^(Agent|Answer|Call|Middleware|Options|Pattern|Result|ToolAction|Roo\w+)$/;
const ABSENT = ts.TypeFlags.Undefined | ts.TypeFlags.Null;

const membersOf = (type: ts.Type) => (type.isUnion() ? type.types : [type]);
const isObject = (type: ts.Type) => !!(type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection));
const isOptional = (field: ts.Symbol) => !!(field.flags & ts.SymbolFlags.Optional);

export class Declarations {
  private readonly program: ts.Program;
  private readonly checker: ts.TypeChecker;

  constructor(files: string[]) {
    const options = { strict: true, types: [], lib: ['lib.es2023.d.ts'], module: ts.ModuleKind.Preserve };
    this.program = ts.createProgram(files, options);
    this.checker = this.program.getTypeChecker();
  }

  /** Each export's type, by name. */
  exportsOf(file: string) {
    const { checker } = this;
    const source = this.program.getSourceFile(file);
    const module = source && checker.getSymbolAtLocation(source);
    if (!module) throw new Error(`${file} is missing, or exports nothing`);
    const typeOf = (symbol: ts.Symbol) =>
      symbol.flags & ts.SymbolFlags.Value ? checker.getTypeOfSymbol(symbol) : checker.getDeclaredTypeOfSymbol(symbol);
    const target = (one: ts.Symbol) => (one.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(one) : one);
    return new Map(checker.getExportsOfModule(module).map((one) => [one.name, typeOf(target(one))]));
  }

  /** What would stop working in a program that was written against `released`. */
  breaks(released: string, current: string) {
    const now = this.exportsOf(current);
    return [...this.exportsOf(released)].flatMap(([name, was]) => {
      const type = now.get(name);
      return type ? this.compare(was, type, PASSED_IN.test(name) ? 'in' : 'out', name) : `${name} is not exported`;
    });
  }

  /** `above` holds the types on the way here, since a type can lead back to itself. */
  private compare(was: ts.Type, now: ts.Type, flow: Flow, path: string, above: ts.Type[] = []): string[] {
    const { checker } = this;
    if (was === now || above.includes(was)) return [];
    if (now.flags & ts.TypeFlags.Any) return [`${path} has lost its type`];
    if (was.isTypeParameter() || now.isTypeParameter()) {
      const bound = (type: ts.Type) => checker.getBaseConstraintOfType(type) ?? checker.getUnknownType();
      return this.compare(bound(was), bound(now), flow, path, above);
    }
    const lost = membersOf(was).flatMap((member) => {
      if (isObject(member)) return this.inUnion(member, now, flow, path, [...above, was]);
      const kept = checker.isTypeAssignableTo(member, now) || (flow === 'out' && member.flags & ABSENT);
      return kept ? [] : `${path} has lost ${checker.typeToString(member)}`;
    });
    // What programs get may gain literals and kinds of object, but no other sort of value.
    const isKnown = (member: ts.Type) =>
      isObject(member)
        ? membersOf(was).some(isObject)
        : membersOf(was).some((old) => checker.isTypeAssignableTo(member, checker.getBaseTypeOfLiteralType(old)));
    const gained = flow === 'out' ? membersOf(now).filter((member) => !isKnown(member)) : [];
    return [...lost, ...gained.map((member) => `${path} may now be ${checker.typeToString(member)}`)];
  }

  /** The values of the field that tells a union's members apart. */
  private tagsOf(type: ts.Type, field: string) {
    const symbol = type.getProperty(field);
    const values = symbol ? membersOf(this.checker.getTypeOfSymbol(symbol)) : [];
    return values.flatMap((value) => (value.isStringLiteral() ? value.value : []));
  }

  /** An object type must live on as some member of `now`, which is found by its `type` or `kind` where it has one. */
  private inUnion(was: ts.Type, now: ts.Type, flow: Flow, path: string, above: ts.Type[]) {
    const objects = membersOf(now).filter(isObject);
    const closest = (among: ts.Type[], at: string, tag?: string) =>
      among.map((one) => this.objects(was, one, flow, at, above, tag)).sort((a, b) => a.length - b.length)[0] ?? [
        `${at} is gone`,
      ];
    const tag = objects.length > 1 && ['type', 'kind'].find((field) => this.tagsOf(was, field).length > 0);
    if (!tag) return closest(objects, path);
    return this.tagsOf(was, tag).flatMap((value) => {
      const tagged = objects.filter((one) => this.tagsOf(one, tag).includes(value));
      return closest(tagged, `${path}(${value})`, tag);
    });
  }

  /** Of an array, a promise or another of the language's own generic types. */
  private contentOf(type: ts.Type) {
    const source = type.symbol?.declarations?.[0]?.getSourceFile();
    const isGeneric = (type as ts.ObjectType).objectFlags & ts.ObjectFlags.Reference;
    if (!source || !isGeneric || !this.program.isSourceFileDefaultLibrary(source)) return undefined;
    return this.checker.getTypeArguments(type as ts.TypeReference)[0];
  }

  private objects(was: ts.Type, now: ts.Type, flow: Flow, path: string, above: ts.Type[], tag?: string): string[] {
    const { checker } = this;
    if (was === now) return [];
    const [held, holds] = [this.contentOf(was), this.contentOf(now)];
    if (held) {
      const [from, to] = flow === 'in' ? [was, now] : [now, was];
      const fits = to.getProperties().every(({ escapedName }) => from.getProperty(escapedName as string));
      if (!holds || (was.symbol !== now.symbol && !fits)) return [`${path} is no longer ${was.symbol.name}`];
      return this.compare(held, holds, flow, `${path}[]`, above);
    }
    const fields = was.getProperties().flatMap((field) => {
      const [kept, at] = [now.getProperty(field.name), `${path}.${field.name}`];
      if (!kept) return `${at} is gone`;
      if (field.name === tag) return [];
      return this.compare(checker.getTypeOfSymbol(field), checker.getTypeOfSymbol(kept), flow, at, above);
    });
    const added = flow === 'in' ? now.getProperties().filter((one) => !was.getProperty(one.name)) : [];
    return [
      ...fields,
      ...added.filter((field) => !isOptional(field)).map(({ name }) => `${path}.${name} is new and required`),
      ...was.getCallSignatures().flatMap((signature) => {
        const tried = now.getCallSignatures().map((one) => this.calls(signature, one, flow, path, above));
        return tried.sort((a, b) => a.length - b.length)[0] ?? `${path} is no longer a function`;
      }),
    ];
  }

  /** Arguments flow against their function. */
  private calls(was: ts.Signature, now: ts.Signature, flow: Flow, path: string, above: ts.Type[]) {
    const { checker } = this;
    const against = flow === 'in' ? 'out' : 'in';
    const given = was.parameters.flatMap((parameter, at) => {
      const [kept, label] = [now.parameters[at], `${path}(${parameter.name})`];
      if (!kept) return `${label} is gone`;
      return this.compare(checker.getTypeOfSymbol(parameter), checker.getTypeOfSymbol(kept), against, label, above);
    });
    const added = flow === 'out' ? now.parameters.slice(was.parameters.length) : [];
    const required = added.filter(
      (one) => !checker.isOptionalParameter(one.valueDeclaration as ts.ParameterDeclaration),
    );
    const isIgnored = flow === 'out' && was.getReturnType().flags & ts.TypeFlags.Void;
    return [
      ...given,
      ...required.map(({ name }) => `${path}(${name}) is new and required`),
      ...(isIgnored ? [] : this.compare(was.getReturnType(), now.getReturnType(), flow, `${path}()`, above)),
    ];
  }
}
