/**
 * Points every AWS SDK client that has no explicit endpoint at `url`. A client that ignores these variables is left
 * with credentials that AWS rejects. They are never restored, so a request that outlives its test cannot reach AWS.
 */
export function redirectAwsEnvironment(url: string): void {
  // A profile would take precedence over the credentials.
  for (const name of ["AWS_PROFILE", "AWS_DEFAULT_PROFILE", "AWS_SESSION_TOKEN"]) delete process.env[name];
  Object.assign(process.env, {
    AWS_ENDPOINT_URL_DYNAMODB: url,
    AWS_ENDPOINT_URL_DYNAMODB_STREAMS: url,
    AWS_IGNORE_CONFIGURED_ENDPOINT_URLS: "false",
    AWS_ACCESS_KEY_ID: "dynascope",
    AWS_SECRET_ACCESS_KEY: "dynascope",
    AWS_REGION: process.env.AWS_REGION || "us-east-1",
    // The SDK rejects either of these beside a custom endpoint.
    AWS_USE_FIPS_ENDPOINT: "false",
    AWS_USE_DUALSTACK_ENDPOINT: "false",
  });
}

/** Returns a function that resets the AWS environment variables to their current values. */
export function captureAwsEnvironment(): () => void {
  const listVariables = () => Object.entries(process.env).filter(([name]) => name.startsWith("AWS_"));
  const captured = Object.fromEntries(listVariables());
  return () => {
    for (const [name] of listVariables()) delete process.env[name];
    Object.assign(process.env, captured);
  };
}
