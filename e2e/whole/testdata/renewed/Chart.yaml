apiVersion: v2
name: renewed
version: 1.0.0
