"""`python -m allennlp_srl_tc` is `srl-tc`."""

from srl_tc.__main__ import main

if __name__ == "__main__":
    main()
