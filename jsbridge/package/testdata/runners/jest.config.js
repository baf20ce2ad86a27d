module.exports = { setupFilesAfterEnv: ["./jest.setup.js"], transform: {}, resetModules: true };
