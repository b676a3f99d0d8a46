/** Cmdlets that put text into files. */
import type { Arg, Effect, Target } from '../../model.js';
import { targets } from '../../programs/writers.js';
import { asEdit } from '../edits.js';
import type { Cmdlet, CmdletCall, Equivalent } from '../model.js';
import { filesIn } from '../paths.js';
import { ASKS, existing, FILTERS, filtered, PATHS } from './files.js';

const CONTENT = `${PATHS} Value@ PassThru! ${FILTERS} ${ASKS} NoNewline!~ Encoding~ AsByteStream!~ Stream~`;
const ONE_PATH = 'Path|FilePath@ LiteralPath|PSPath|LP';
const REQUEST = `Uri@ OutFile Method Headers Body Form InFile ContentType UserAgent UseBasicParsing! TimeoutSec Token \
Authentication Credential Proxy WebSession SessionVariable MaximumRedirection MaximumRetryCount SkipCertificateCheck! \
SkipHttpErrorCheck! PassThru! HttpVersion OperationTimeoutSeconds`;

/** Text from a parameter is saved as `echo` would print it, and text from the pipeline as `tee` would. */
function saving(
  { piped, dir }: CmdletCall,
  files: Arg[],
  mode: Target['mode'],
  text: Arg | undefined,
  passesOn: boolean,
): Equivalent {
  const edit = mode === 'replace' && !passesOn ? asEdit(files, text ?? piped, dir) : undefined;
  if (edit) return { command: 'echo', effect: edit };
  const effect: Effect = { kind: 'neutral', saves: targets(files, mode), swallows: !passesOn, consumes: !passesOn };
  if (text) return { command: 'echo', effect: { ...effect, prints: [text], hides: [text] } };
  return { command: mode === 'modify' ? 'tee -a' : 'tee', args: files, effect };
}

function content(mode: Target['mode']): Cmdlet['read'] {
  return (call) => {
    const text = call.get('Value');
    const files =
      (text || call.piped) && !call.has('Stream') ? filtered(text ? call : { ...call, piped: undefined }) : [];
    return saving(call, files, mode, text, call.has('PassThru'));
  };
}

/** For those that take one file, and none from the pipeline. */
function output(call: CmdletCall, passesOn: boolean = false): Equivalent {
  const files = filtered({ ...call, piped: undefined });
  const mode = call.has('Append NoClobber') ? 'modify' : 'replace';
  return saving(call, files.length === 1 ? files : [], mode, call.get('InputObject'), passesOn);
}

function download({ get, dir }: CmdletCall): Equivalent {
  const files = filesIn(get('OutFile'), false).map((file) => existing(file, dir));
  const uri = get('Uri');
  return { command: 'curl', args: uri && [uri], effect: { kind: 'other', saves: targets(files, 'replace') } };
}

export const WRITERS: Readonly<Record<string, Cmdlet>> = {
  'set-content': { aliases: 'sc', parameters: CONTENT, writes: true, read: content('replace') },
  'add-content': { aliases: 'ac', parameters: CONTENT, writes: true, read: content('modify') },
  'out-file': {
    aliases: '',
    parameters: `${ONE_PATH} Encoding@ Append! Force! NoClobber|NoOverwrite! Width NoNewline! InputObject ${ASKS}`,
    writes: true,
    read: output,
  },
  'tee-object': {
    aliases: 'tee',
    parameters: `${ONE_PATH} InputObject Append! Encoding Variable`,
    writes: true,
    read: (call) => output(call, true),
  },
  'export-csv': {
    aliases: 'epcsv',
    parameters: `${PATHS} Delimiter@ InputObject Force! NoClobber|NoOverwrite! Encoding Append! UseCulture! \
IncludeTypeInformation|ITI! NoTypeInformation|NTI! QuoteFields|QF UseQuotes|UQ NoHeader! ${ASKS}`,
    writes: true,
    read: (call) => ({ ...output(call), command: 'export-csv' }),
  },
  'invoke-webrequest': { aliases: 'iwr curl wget', parameters: REQUEST, read: download },
  'invoke-restmethod': { aliases: 'irm', parameters: REQUEST, read: download },
};
