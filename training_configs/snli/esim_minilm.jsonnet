// The most accurate ESIM that two CPU cores train within an hour.
(import 'esim.libsonnet') + (import '../vectors.libsonnet').minilm + { hidden:: 96, dropout:: 0.1 }
