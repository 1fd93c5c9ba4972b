"""AllenNLP on current libraries: mends, devices, archives, fast encoders."""
