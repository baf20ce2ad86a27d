dynascope.setupDatabase({ redirectSdk: false });

test("redirectSdk: false leaves the developer's settings", () => {
  expect(process.env.AWS_PROFILE).toBe("production");
  expect(process.env.AWS_ACCESS_KEY_ID).toBeUndefined();
});
