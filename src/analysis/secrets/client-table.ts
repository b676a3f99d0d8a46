/** How one family of programs takes a secret on its command line. To add a client, add a row. */
export interface Client {
  /** The programs' names. A trailing `*` admits any ending. */
  programs: string;
  /** A word that must follow the program, such as its subcommand. */
  when?: string;
  /** Flags whose value, attached or in the next word, is secret. */
  flags?: string;
  /** Flags whose value counts only when attached: `mysql -p db` names a database. */
  attached?: string;
  /** Flags whose value is `user:password` or `name=value`. */
  pairs?: string;
  /** Which other arguments are secret. */
  operands?: 'last' | 'after-secret-name' | 'after-when' | 'pairs' | 'pass:' | 'user/password';
  /** The command reads a secret from standard input. */
  stdin?: true;
}

export const CLIENTS: readonly Client[] = [
  { programs: 'mysql* mariadb* 7z 7za 7zz unrar', attached: '-p' },
  { programs: 'mysqladmin', when: 'password', operands: 'after-when' },
  { programs: 'sqlplus sqlldr expdp impdp rman', operands: 'user/password' },
  { programs: 'mvn* gradle* sonar-scanner dotnet', when: 'sonar.login', flags: '-Dsonar.login /d:sonar.login' },
  { programs: 'sshpass', flags: '-p' },
  { programs: 'redis-cli valkey-cli', flags: '-a', operands: 'after-secret-name' },
  { programs: 'curl', flags: '-b --oauth2-bearer', pairs: '-u -U --user --proxy-user -E --cert' },
  { programs: 'httpie xh', pairs: '-a' },
  { programs: 'http https', when: '-a', pairs: '-a' },
  { programs: 'docker podman buildah skopeo nerdctl helm oras oc az cf', when: 'login', flags: '-p' },
  { programs: 'mongo* cqlsh cypher-shell twine', flags: '-p' },
  { programs: 'sqlcmd bcp osql mosquitto_* ipmitool zip unzip', flags: '-P' },
  { programs: 'ldap*', flags: '-w' },
  { programs: 'ssh-keygen', flags: '-N -P' },
  { programs: 'smbclient', pairs: '-U' },
  { programs: 'openssl', flags: '-k -K -hmac', operands: 'pass:' },
  { programs: 'openssl', when: 'passwd', operands: 'last', stdin: true },
  { programs: 'htpasswd', operands: 'last', stdin: true },
  { programs: 'security', when: '-password', flags: '-w' },
  { programs: 'security', when: '-keychain', flags: '-p' },
  { programs: 'vault', when: 'login', operands: 'after-when', stdin: true },
  { programs: 'vault', when: 'put', operands: 'pairs' },
  { programs: 'cargo', when: 'login', operands: 'after-when', stdin: true },
  { programs: 'gh', when: 'secret', flags: '-b --body', stdin: true },
  { programs: 'kubectl oc', when: 'secret', pairs: '--from-literal' },
  { programs: 'aws', when: 'secretsmanager', flags: '--secret-string --secret-binary' },
  { programs: 'aws', when: 'put-parameter', flags: '--value' },
  { programs: 'az', when: 'secret', flags: '--value' },
  { programs: 'fly flyctl supabase', when: 'secrets', operands: 'pairs' },
  { programs: 'wrangler docker gcloud', when: 'secret', stdin: true },
  { programs: 'vercel', when: 'env', stdin: true },
  {
    programs: 'git npm pnpm yarn pip poetry composer bundle aws gcloud pulumi',
    when: 'config',
    operands: 'after-secret-name',
  },
  { programs: 'npm', when: 'set', operands: 'after-secret-name' },
  { programs: 'dotnet', when: 'user-secrets', operands: 'last' },
  { programs: 'dotnet', when: 'nuget', flags: '-k' },
  { programs: 'rabbitmqctl', when: 'add_user', operands: 'last' },
  { programs: 'ngrok', operands: 'after-secret-name' },
  { programs: 'chamber', when: 'write', operands: 'last' },
  { programs: 'keyring', when: 'set', stdin: true },
  { programs: 'sudo', when: '-S', stdin: true },
  { programs: 'chpasswd passwd smbpasswd kinit base64', stdin: true },
];

/** Flags by which any program reads a secret from standard input. */
export const STDIN_FLAGS: readonly string[] = ['--password-stdin', '--with-token', '--passphrase-fd', '--token-stdin'];
