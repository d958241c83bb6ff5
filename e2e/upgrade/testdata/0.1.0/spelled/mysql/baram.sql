/*M!999999\- enable the sandbox mode */ 

/*!40101 SET @OLD_CHARACTER_SET_CLIENT=@@CHARACTER_SET_CLIENT */;
/*!40101 SET @OLD_CHARACTER_SET_RESULTS=@@CHARACTER_SET_RESULTS */;
/*!40101 SET @OLD_COLLATION_CONNECTION=@@COLLATION_CONNECTION */;
/*!40101 SET NAMES utf8mb4 */;
/*!40103 SET @OLD_TIME_ZONE=@@TIME_ZONE */;
/*!40103 SET TIME_ZONE='+00:00' */;
/*!40014 SET @OLD_UNIQUE_CHECKS=@@UNIQUE_CHECKS, UNIQUE_CHECKS=0 */;
/*!40014 SET @OLD_FOREIGN_KEY_CHECKS=@@FOREIGN_KEY_CHECKS, FOREIGN_KEY_CHECKS=0 */;
/*!40101 SET @OLD_SQL_MODE=@@SQL_MODE, SQL_MODE='NO_AUTO_VALUE_ON_ZERO' */;
/*!40111 SET @OLD_SQL_NOTES=@@SQL_NOTES, SQL_NOTES=0 */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `attempts` (
  `id` varchar(128) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `run_pk` bigint(20) NOT NULL,
  `task_id` varchar(250) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `map_index` int(11) NOT NULL,
  `try_number` int(11) NOT NULL,
  `round` int(11) NOT NULL,
  `version` int(11) NOT NULL,
  `state` varchar(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `live` tinyint(1) NOT NULL,
  `executor` varchar(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `runner` varchar(250) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `claim` varchar(128) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `hostname` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `unixname` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `pid` int(11) NOT NULL,
  `error` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `rendered_fields` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `rendered_map_index` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `queued_at` datetime(6) NOT NULL,
  `start_date` datetime(6) DEFAULT NULL,
  `end_date` datetime(6) DEFAULT NULL,
  PRIMARY KEY (`id`),
  KEY `attempts_instance` (`run_pk`,`task_id`,`map_index`),
  KEY `attempts_live` (`live`),
  CONSTRAINT `attempts_ibfk_1` FOREIGN KEY (`run_pk`) REFERENCES `dag_runs` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `attempts` DISABLE KEYS */;
/*!40000 ALTER TABLE `attempts` ENABLE KEYS */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `backfill_intervals` (
  `backfill_id` bigint(20) NOT NULL,
  `ordinal` int(11) NOT NULL,
  `interval_start` datetime(6) NOT NULL,
  `interval_end` datetime(6) NOT NULL,
  `state` varchar(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  PRIMARY KEY (`backfill_id`,`ordinal`),
  CONSTRAINT `backfill_intervals_ibfk_1` FOREIGN KEY (`backfill_id`) REFERENCES `backfills` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `backfill_intervals` DISABLE KEYS */;
/*!40000 ALTER TABLE `backfill_intervals` ENABLE KEYS */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `backfills` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `dag_id` varchar(250) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `from_date` datetime(6) NOT NULL,
  `to_date` datetime(6) NOT NULL,
  `reprocess` varchar(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `max_active_runs` int(11) NOT NULL,
  `backwards` tinyint(1) NOT NULL,
  `conf` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `state` varchar(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `created_by` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `created_at` datetime(6) NOT NULL,
  `updated_at` datetime(6) NOT NULL,
  `completed_at` datetime(6) DEFAULT NULL,
  PRIMARY KEY (`id`),
  KEY `backfills_dag` (`dag_id`),
  CONSTRAINT `backfills_ibfk_1` FOREIGN KEY (`dag_id`) REFERENCES `dags` (`dag_id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `backfills` DISABLE KEYS */;
/*!40000 ALTER TABLE `backfills` ENABLE KEYS */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `blobs` (
  `hash` varchar(128) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `content` longblob NOT NULL,
  `stored_at` datetime(6) NOT NULL,
  PRIMARY KEY (`hash`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `blobs` DISABLE KEYS */;
INSERT INTO `blobs` VALUES
('0196062ac10d476fabe31a15c90d5ddb14beb74f22249d547eefb78d53b9b097',0x7B226461675F6964223A227265706F7274222C227363686564756C65223A7B226461746173657473223A7B22616C6C223A5B2273333A2F2F6C616B652F6F7264657273222C2273333A2F2F6C616B652F73746F636B2F225D7D7D2C227461736B73223A5B7B227461736B5F6964223A2261222C226F70657261746F72223A22656D707479222C22747269676765725F72756C65223A22616C6C5F73756363657373222C2272657472795F64656C6179223A22356D222C22706F6F6C223A2264656661756C745F706F6F6C222C22706F6F6C5F736C6F7473223A312C227072696F726974795F776569676874223A312C227765696768745F72756C65223A22646F776E73747265616D222C227175657565223A2264656661756C74222C22646F5F78636F6D5F70757368223A747275652C22656D61696C5F6F6E5F6661696C757265223A747275652C22656D61696C5F6F6E5F7265747279223A747275657D5D7D,'2026-12-31 18:49:17.191407'),
('34e4170da97b992bcf367070fe0d0f0dea71584872384e8ffc72b1987701412f',0x7B6461675F69643A2070726F64756365722C207461736B733A205B7B7461736B5F69643A20612C206F70657261746F723A20656D7074792C206F75746C6574733A205B2253333A2F2F6C616B652F6F72646572732F225D7D5D7D,'2026-12-31 18:49:17.098188'),
('3f97b35cd46017e30ff2bc96ab5aba3c71cbffd4468ea392ceecfce428b60e99',0x7B6461675F69643A207265706F72742C207363686564756C653A207B64617461736574733A205B2273333A2F2F6C616B652F6F7264657273222C202273333A2F2F6C616B652F73746F636B2F225D7D2C207461736B733A205B7B7461736B5F69643A20612C206F70657261746F723A20656D7074797D5D7D,'2026-12-31 18:49:17.202491'),
('63275ecffb13b2cef9cfaa089e65876c0d95f932515cdd87f3be9a1c868ff4a6',0x7B226461675F6964223A2270726F6475636572222C227461736B73223A5B7B227461736B5F6964223A2261222C226F70657261746F72223A22656D707479222C22747269676765725F72756C65223A22616C6C5F73756363657373222C2272657472795F64656C6179223A22356D222C22706F6F6C223A2264656661756C745F706F6F6C222C22706F6F6C5F736C6F7473223A312C227072696F726974795F776569676874223A312C227765696768745F72756C65223A22646F776E73747265616D222C227175657565223A2264656661756C74222C22646F5F78636F6D5F70757368223A747275652C226F75746C657473223A5B2253333A2F2F6C616B652F6F72646572732F225D2C22656D61696C5F6F6E5F6661696C757265223A747275652C22656D61696C5F6F6E5F7265747279223A747275657D5D7D,'2026-12-31 18:49:17.105267');
/*!40000 ALTER TABLE `blobs` ENABLE KEYS */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `connections` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `conn_id` varchar(250) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `sealed` longblob NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `conn_id` (`conn_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `connections` DISABLE KEYS */;
/*!40000 ALTER TABLE `connections` ENABLE KEYS */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `consumed_events` (
  `run_pk` bigint(20) NOT NULL,
  `event_id` bigint(20) NOT NULL,
  PRIMARY KEY (`run_pk`,`event_id`),
  KEY `consumed_events_event` (`event_id`),
  CONSTRAINT `consumed_events_ibfk_1` FOREIGN KEY (`run_pk`) REFERENCES `dag_runs` (`id`) ON DELETE CASCADE,
  CONSTRAINT `consumed_events_ibfk_2` FOREIGN KEY (`event_id`) REFERENCES `dataset_events` (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `consumed_events` DISABLE KEYS */;
/*!40000 ALTER TABLE `consumed_events` ENABLE KEYS */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `dag_runs` (
  `id` bigint(20) NOT NULL,
  `dag_id` varchar(250) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `run_id` varchar(250) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `version` int(11) NOT NULL,
  `run_type` varchar(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `state` varchar(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `logical_date` datetime(6) NOT NULL,
  `data_interval_start` datetime(6) NOT NULL,
  `data_interval_end` datetime(6) NOT NULL,
  `conf` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `note` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin DEFAULT NULL,
  `external_trigger` tinyint(1) NOT NULL,
  `idempotency_key` varchar(250) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin DEFAULT NULL,
  `request_hash` varchar(128) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `backfill_id` bigint(20) DEFAULT NULL,
  `backfill_ordinal` int(11) NOT NULL,
  `verdict` varchar(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `error` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `created_at` datetime(6) NOT NULL,
  `start_date` datetime(6) DEFAULT NULL,
  `end_date` datetime(6) DEFAULT NULL,
  `updated_at` datetime(6) NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `dag_runs_run_id` (`dag_id`,`run_id`),
  UNIQUE KEY `dag_runs_logical_date` (`dag_id`,`logical_date`),
  UNIQUE KEY `dag_runs_idempotency` (`dag_id`,`idempotency_key`),
  KEY `dag_runs_state` (`state`,`dag_id`),
  CONSTRAINT `dag_runs_ibfk_1` FOREIGN KEY (`dag_id`) REFERENCES `dags` (`dag_id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `dag_runs` DISABLE KEYS */;
INSERT INTO `dag_runs` VALUES
(1,'producer','manual__2026-12-31T18:49:17.295453+00:00',1,'manual','success','2026-12-31 18:49:17.295453','2026-12-31 18:49:17.295453','2026-12-31 18:49:17.295453','{}',NULL,1,NULL,'',NULL,0,'','','2026-12-31 18:49:17.295453','2026-12-31 18:49:17.295453','2026-12-31 18:49:17.295453','2026-12-31 18:49:17.295453');
/*!40000 ALTER TABLE `dag_runs` ENABLE KEYS */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `dag_tags` (
  `dag_id` varchar(250) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `name` varchar(250) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  PRIMARY KEY (`dag_id`,`name`),
  CONSTRAINT `dag_tags_ibfk_1` FOREIGN KEY (`dag_id`) REFERENCES `dags` (`dag_id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `dag_tags` DISABLE KEYS */;
/*!40000 ALTER TABLE `dag_tags` ENABLE KEYS */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `dag_versions` (
  `dag_id` varchar(250) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `version` int(11) NOT NULL,
  `document` varchar(128) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `source` varchar(128) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `fileset` varchar(128) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `fileloc` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `uploaded_by` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `uploaded_at` datetime(6) NOT NULL,
  PRIMARY KEY (`dag_id`,`version`),
  CONSTRAINT `dag_versions_ibfk_1` FOREIGN KEY (`dag_id`) REFERENCES `dags` (`dag_id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `dag_versions` DISABLE KEYS */;
INSERT INTO `dag_versions` VALUES
('producer',1,'63275ecffb13b2cef9cfaa089e65876c0d95f932515cdd87f3be9a1c868ff4a6','34e4170da97b992bcf367070fe0d0f0dea71584872384e8ffc72b1987701412f','e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855','dag0.yaml','admin','2026-12-31 18:49:17.105600'),
('report',1,'0196062ac10d476fabe31a15c90d5ddb14beb74f22249d547eefb78d53b9b097','3f97b35cd46017e30ff2bc96ab5aba3c71cbffd4468ea392ceecfce428b60e99','e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855','dag0.yaml','admin','2026-12-31 18:49:17.203429');
/*!40000 ALTER TABLE `dag_versions` ENABLE KEYS */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `dag_warnings` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `dag_id` varchar(250) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `warning_type` varchar(250) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `message` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `created_at` datetime(6) NOT NULL,
  PRIMARY KEY (`id`),
  KEY `dag_warnings_dag` (`dag_id`),
  CONSTRAINT `dag_warnings_ibfk_1` FOREIGN KEY (`dag_id`) REFERENCES `dags` (`dag_id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `dag_warnings` DISABLE KEYS */;
/*!40000 ALTER TABLE `dag_warnings` ENABLE KEYS */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `dags` (
  `dag_id` varchar(250) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `bundle` varchar(250) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `version` int(11) NOT NULL,
  `is_paused` tinyint(1) NOT NULL,
  `is_active` tinyint(1) NOT NULL,
  `fileloc` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `last_parsed_at` datetime(6) NOT NULL,
  `last_interval_start` datetime(6) DEFAULT NULL,
  `last_interval_end` datetime(6) DEFAULT NULL,
  `next_interval_start` datetime(6) DEFAULT NULL,
  `next_interval_end` datetime(6) DEFAULT NULL,
  PRIMARY KEY (`dag_id`),
  KEY `dags_bundle` (`bundle`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `dags` DISABLE KEYS */;
INSERT INTO `dags` VALUES
('producer','default',1,0,1,'dag0.yaml','2026-12-31 18:49:17.105600',NULL,NULL,NULL,NULL),
('report','default',1,0,1,'dag0.yaml','2026-12-31 18:49:17.203429',NULL,NULL,NULL,NULL);
/*!40000 ALTER TABLE `dags` ENABLE KEYS */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `dataset_events` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `dataset_id` bigint(20) NOT NULL,
  `extra` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `source_dag_id` varchar(250) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `source_run_id` varchar(250) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `source_task_id` varchar(250) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `source_map_index` int(11) NOT NULL,
  `created_at` datetime(6) NOT NULL,
  PRIMARY KEY (`id`),
  KEY `dataset_events_dataset` (`dataset_id`),
  KEY `dataset_events_source` (`source_dag_id`,`source_run_id`),
  CONSTRAINT `dataset_events_ibfk_1` FOREIGN KEY (`dataset_id`) REFERENCES `datasets` (`id`)
) ENGINE=InnoDB AUTO_INCREMENT=3 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `dataset_events` DISABLE KEYS */;
INSERT INTO `dataset_events` VALUES
(1,1,'{}','producer','manual__2026-12-31T18:49:17.295453+00:00','a',-1,'2026-12-31 18:49:17.295453'),
(2,3,'{\"from_rest_api\":true}','','','',-1,'2026-12-31 18:49:17.500258');
/*!40000 ALTER TABLE `dataset_events` ENABLE KEYS */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `dataset_references` (
  `dag_id` varchar(250) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `task_id` varchar(250) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `dataset_id` bigint(20) NOT NULL,
  `created_at` datetime(6) NOT NULL,
  PRIMARY KEY (`dag_id`,`task_id`,`dataset_id`),
  KEY `dataset_references_dataset` (`dataset_id`),
  CONSTRAINT `dataset_references_ibfk_1` FOREIGN KEY (`dag_id`) REFERENCES `dags` (`dag_id`) ON DELETE CASCADE,
  CONSTRAINT `dataset_references_ibfk_2` FOREIGN KEY (`dataset_id`) REFERENCES `datasets` (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `dataset_references` DISABLE KEYS */;
INSERT INTO `dataset_references` VALUES
('producer','a',1,'2026-12-31 18:49:17.136190'),
('report','',2,'2026-12-31 18:49:17.247967'),
('report','',3,'2026-12-31 18:49:17.247967');
/*!40000 ALTER TABLE `dataset_references` ENABLE KEYS */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `datasets` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `uri` varbinary(3000) NOT NULL,
  `created_at` datetime(6) NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `datasets_uri` (`uri`)
) ENGINE=InnoDB AUTO_INCREMENT=4 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `datasets` DISABLE KEYS */;
INSERT INTO `datasets` VALUES
(1,0x53333A2F2F6C616B652F6F72646572732F,'2026-12-31 18:49:17.135768'),
(2,0x73333A2F2F6C616B652F6F7264657273,'2026-12-31 18:49:17.235718'),
(3,0x73333A2F2F6C616B652F73746F636B2F,'2026-12-31 18:49:17.247382');
/*!40000 ALTER TABLE `datasets` ENABLE KEYS */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `deliveries` (
  `id` varchar(128) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `type` varchar(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `dag_id` varchar(250) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `version` int(11) NOT NULL,
  `run_id` varchar(250) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `task_id` varchar(250) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `map_index` int(11) NOT NULL,
  `try_number` int(11) NOT NULL,
  `subject_state` varchar(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `subject_error` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `subscription_id` bigint(20) DEFAULT NULL,
  `target` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin DEFAULT NULL,
  `email` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin DEFAULT NULL,
  `receiver` varchar(128) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `state` varchar(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `tries` int(11) NOT NULL,
  `earlier_tries` int(11) NOT NULL,
  `next_try_at` datetime(6) NOT NULL,
  `last_status` int(11) NOT NULL,
  `last_error` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `created_at` datetime(6) NOT NULL,
  `finished_at` datetime(6) DEFAULT NULL,
  PRIMARY KEY (`id`),
  KEY `deliveries_due` (`state`,`receiver`,`next_try_at`),
  KEY `deliveries_by_age` (`created_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `deliveries` DISABLE KEYS */;
/*!40000 ALTER TABLE `deliveries` ENABLE KEYS */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `discarded_logs` (
  `attempt_id` varchar(128) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  PRIMARY KEY (`attempt_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `discarded_logs` DISABLE KEYS */;
/*!40000 ALTER TABLE `discarded_logs` ENABLE KEYS */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `event_logs` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `event` varchar(250) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `owner` varchar(250) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `dag_id` varchar(250) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin DEFAULT NULL,
  `run_id` varchar(250) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin DEFAULT NULL,
  `task_id` varchar(250) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin DEFAULT NULL,
  `map_index` int(11) DEFAULT NULL,
  `try_number` int(11) DEFAULT NULL,
  `extra` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin DEFAULT NULL,
  `created_at` datetime(6) NOT NULL,
  PRIMARY KEY (`id`),
  KEY `event_logs_dag` (`dag_id`,`id`)
) ENGINE=InnoDB AUTO_INCREMENT=7 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `event_logs` DISABLE KEYS */;
INSERT INTO `event_logs` VALUES
(1,'set_admin_password','',NULL,NULL,NULL,NULL,NULL,'{\"username\":\"admin\"}','2026-12-31 18:49:14.371058'),
(2,'login','admin',NULL,NULL,NULL,NULL,NULL,'{\"address\":\"127.0.0.1\"}','2026-12-31 18:49:17.008007'),
(3,'api.upload_dags','admin','producer',NULL,NULL,NULL,NULL,'{\"address\":\"127.0.0.1\",\"request_id\":\"5BNY4N6HTQUYGXEH\"}','2026-12-31 18:49:17.136454'),
(4,'api.upload_dags','admin','report',NULL,NULL,NULL,NULL,'{\"address\":\"127.0.0.1\",\"request_id\":\"2DORFQO4PDUHNTPI\"}','2026-12-31 18:49:17.265355'),
(5,'api.post_dag_run','admin','producer',NULL,NULL,NULL,NULL,'{\"address\":\"127.0.0.1\",\"request_id\":\"WO2VAVO53ZCZIVXF\"}','2026-12-31 18:49:17.340983'),
(6,'api.create_dataset_event','admin',NULL,NULL,NULL,NULL,NULL,'{\"address\":\"127.0.0.1\",\"body\":{\"dataset_uri\":\"***\"},\"request_id\":\"NRGJUNW6DQQAHMKC\"}','2026-12-31 18:49:17.534992');
/*!40000 ALTER TABLE `event_logs` ENABLE KEYS */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `feed` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `content` longblob NOT NULL,
  `created_at` datetime(6) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `feed` DISABLE KEYS */;
/*!40000 ALTER TABLE `feed` ENABLE KEYS */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `files` (
  `fileset` varchar(128) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `path` varchar(512) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `hash` varchar(128) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  PRIMARY KEY (`fileset`,`path`),
  KEY `files_hash` (`hash`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `files` DISABLE KEYS */;
/*!40000 ALTER TABLE `files` ENABLE KEYS */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `import_errors` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `bundle` varchar(250) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `filename` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `message` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `created_at` datetime(6) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `import_errors` DISABLE KEYS */;
/*!40000 ALTER TABLE `import_errors` ENABLE KEYS */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `inbox` (
  `id` varchar(128) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `content` longblob NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `inbox` DISABLE KEYS */;
/*!40000 ALTER TABLE `inbox` ENABLE KEYS */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `leader` (
  `id` int(11) NOT NULL,
  `epoch` bigint(20) NOT NULL,
  `beat` bigint(20) NOT NULL,
  `holder` varchar(128) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `leader` DISABLE KEYS */;
INSERT INTO `leader` VALUES
(1,1,7,'');
/*!40000 ALTER TABLE `leader` ENABLE KEYS */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `log_chunks` (
  `attempt_id` varchar(128) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `round` int(11) NOT NULL,
  `seq` int(11) NOT NULL,
  `content` longblob NOT NULL,
  PRIMARY KEY (`attempt_id`,`round`,`seq`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `log_chunks` DISABLE KEYS */;
/*!40000 ALTER TABLE `log_chunks` ENABLE KEYS */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `log_schema_versions` (
  `id` bigint(20) unsigned NOT NULL AUTO_INCREMENT,
  `version_id` bigint(20) NOT NULL,
  `is_applied` tinyint(1) NOT NULL,
  `tstamp` datetime DEFAULT current_timestamp(),
  PRIMARY KEY (`id`)
) ENGINE=InnoDB AUTO_INCREMENT=3 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `log_schema_versions` DISABLE KEYS */;
INSERT INTO `log_schema_versions` VALUES
(1,0,1,'2026-12-31 18:49:12'),
(2,1,1,'2026-12-31 18:49:12');
/*!40000 ALTER TABLE `log_schema_versions` ENABLE KEYS */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `pools` (
  `name` varchar(250) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `id` bigint(20) NOT NULL,
  `slots` int(11) NOT NULL,
  `description` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin DEFAULT NULL,
  `include_deferred` tinyint(1) NOT NULL,
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `pools` DISABLE KEYS */;
INSERT INTO `pools` VALUES
('default_pool',1,128,'Default pool',0);
/*!40000 ALTER TABLE `pools` ENABLE KEYS */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `queued_events` (
  `dag_id` varchar(250) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `event_id` bigint(20) NOT NULL,
  PRIMARY KEY (`dag_id`,`event_id`),
  KEY `queued_events_event` (`event_id`),
  CONSTRAINT `queued_events_ibfk_1` FOREIGN KEY (`dag_id`) REFERENCES `dags` (`dag_id`) ON DELETE CASCADE,
  CONSTRAINT `queued_events_ibfk_2` FOREIGN KEY (`event_id`) REFERENCES `dataset_events` (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `queued_events` DISABLE KEYS */;
INSERT INTO `queued_events` VALUES
('report',2);
/*!40000 ALTER TABLE `queued_events` ENABLE KEYS */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `schema_versions` (
  `id` bigint(20) unsigned NOT NULL AUTO_INCREMENT,
  `version_id` bigint(20) NOT NULL,
  `is_applied` tinyint(1) NOT NULL,
  `tstamp` datetime DEFAULT current_timestamp(),
  PRIMARY KEY (`id`)
) ENGINE=InnoDB AUTO_INCREMENT=3 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `schema_versions` DISABLE KEYS */;
INSERT INTO `schema_versions` VALUES
(1,0,1,'2026-12-31 18:49:11'),
(2,1,1,'2026-12-31 18:49:12');
/*!40000 ALTER TABLE `schema_versions` ENABLE KEYS */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `server_secrets` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `name` varchar(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `sealed` longblob NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `name` (`name`)
) ENGINE=InnoDB AUTO_INCREMENT=2 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `server_secrets` DISABLE KEYS */;
INSERT INTO `server_secrets` VALUES
(1,'key_check',0x01D6FEA24ED69CFF112A54CE3E5360430892F8F8CBCD89DE385419C9EB07A9644175CB42AB);
/*!40000 ALTER TABLE `server_secrets` ENABLE KEYS */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `subscriptions` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `types` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin DEFAULT NULL,
  `dags` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin DEFAULT NULL,
  `description` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `sealed` longblob NOT NULL,
  `created_at` datetime(6) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `subscriptions` DISABLE KEYS */;
/*!40000 ALTER TABLE `subscriptions` ENABLE KEYS */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `task_instances` (
  `run_pk` bigint(20) NOT NULL,
  `task_id` varchar(250) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `map_index` int(11) NOT NULL,
  `state` varchar(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `try_number` int(11) NOT NULL,
  `max_tries` int(11) NOT NULL,
  `clears` int(11) NOT NULL,
  `attempt_id` varchar(128) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `operator` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `pool` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `pool_slots` int(11) NOT NULL,
  `queue` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `priority_weight` bigint(20) NOT NULL,
  `first_start_date` datetime(6) DEFAULT NULL,
  `start_date` datetime(6) DEFAULT NULL,
  `end_date` datetime(6) DEFAULT NULL,
  `duration` double DEFAULT NULL,
  `wait` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin DEFAULT NULL,
  `skips` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin DEFAULT NULL,
  `note` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin DEFAULT NULL,
  `updated_at` datetime(6) NOT NULL,
  PRIMARY KEY (`run_pk`,`task_id`,`map_index`),
  KEY `task_instances_state` (`state`,`updated_at`),
  CONSTRAINT `task_instances_ibfk_1` FOREIGN KEY (`run_pk`) REFERENCES `dag_runs` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `task_instances` DISABLE KEYS */;
INSERT INTO `task_instances` VALUES
(1,'a',-1,'success',1,0,0,'','EmptyOperator','default_pool',1,'default',1,NULL,'2026-12-31 18:49:17.295453','2026-12-31 18:49:17.295453',0,NULL,NULL,NULL,'2026-12-31 18:49:17.295453');
/*!40000 ALTER TABLE `task_instances` ENABLE KEYS */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `tokens` (
  `id` varchar(128) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `user_id` bigint(20) NOT NULL,
  `parent_id` varchar(128) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin DEFAULT NULL,
  `name` varchar(250) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `role` varchar(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `dags` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `created_at` datetime(6) NOT NULL,
  `expires_at` datetime(6) DEFAULT NULL,
  PRIMARY KEY (`id`),
  KEY `tokens_user` (`user_id`),
  KEY `tokens_parent` (`parent_id`),
  CONSTRAINT `tokens_ibfk_1` FOREIGN KEY (`user_id`) REFERENCES `users` (`id`) ON DELETE CASCADE,
  CONSTRAINT `tokens_ibfk_2` FOREIGN KEY (`parent_id`) REFERENCES `tokens` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `tokens` DISABLE KEYS */;
/*!40000 ALTER TABLE `tokens` ENABLE KEYS */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `users` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `username` varchar(250) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `folded_name` varchar(250) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `password_hash` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `session_stamp` varchar(128) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `first_name` varchar(250) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `last_name` varchar(250) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `email` varchar(250) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin DEFAULT NULL,
  `roles` varchar(250) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `last_login` datetime(6) DEFAULT NULL,
  `last_login_from` varchar(250) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `login_count` int(11) NOT NULL,
  `failed_login_count` int(11) NOT NULL,
  `created_at` datetime(6) NOT NULL,
  `changed_at` datetime(6) NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `users_folded_name` (`folded_name`),
  UNIQUE KEY `users_email` (`email`)
) ENGINE=InnoDB AUTO_INCREMENT=2 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `users` DISABLE KEYS */;
INSERT INTO `users` VALUES
(1,'admin','admin','$2a$11$wfXEcCc86enl7zuvtVV1VeNX1uTJgJ7I4TJ6MJL7iVw02aiZKte4e','DNCJTBV2JSPEBXAOZLALJ4ANIW','','',NULL,'Admin','2026-12-31 18:49:17.007322','127.0.0.1',1,0,'2026-12-31 18:49:14.369577','2026-12-31 18:49:14.370030');
/*!40000 ALTER TABLE `users` ENABLE KEYS */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `variables` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `name` varchar(250) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `description` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `sealed` longblob NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `name` (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `variables` DISABLE KEYS */;
/*!40000 ALTER TABLE `variables` ENABLE KEYS */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `workers` (
  `id` varchar(250) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `hostname` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `version` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `queues` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `concurrency` int(11) NOT NULL,
  `state` varchar(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `started_at` datetime(6) NOT NULL,
  `seen_at` datetime(6) NOT NULL,
  `expires_at` datetime(6) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `workers` DISABLE KEYS */;
/*!40000 ALTER TABLE `workers` ENABLE KEYS */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `xcoms` (
  `run_pk` bigint(20) NOT NULL,
  `task_id` varchar(250) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `map_index` int(11) NOT NULL,
  `xcom_key` varchar(512) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `length` int(11) NOT NULL,
  `written_at` datetime(6) NOT NULL,
  `value` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  PRIMARY KEY (`run_pk`,`task_id`,`map_index`,`xcom_key`),
  CONSTRAINT `xcoms_ibfk_1` FOREIGN KEY (`run_pk`) REFERENCES `dag_runs` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

/*!40000 ALTER TABLE `xcoms` DISABLE KEYS */;
/*!40000 ALTER TABLE `xcoms` ENABLE KEYS */;
/*!40103 SET TIME_ZONE=@OLD_TIME_ZONE */;

/*!40101 SET SQL_MODE=@OLD_SQL_MODE */;
/*!40014 SET FOREIGN_KEY_CHECKS=@OLD_FOREIGN_KEY_CHECKS */;
/*!40014 SET UNIQUE_CHECKS=@OLD_UNIQUE_CHECKS */;
/*!40101 SET CHARACTER_SET_CLIENT=@OLD_CHARACTER_SET_CLIENT */;
/*!40101 SET CHARACTER_SET_RESULTS=@OLD_CHARACTER_SET_RESULTS */;
/*!40101 SET COLLATION_CONNECTION=@OLD_COLLATION_CONNECTION */;
/*!40111 SET SQL_NOTES=@OLD_SQL_NOTES */;

