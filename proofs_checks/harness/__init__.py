"""From a record to a verdict: claims, the evidence that their checks gather, and its judgement."""
