"""Problems of many blocks: working sets, shrinking and float32."""
